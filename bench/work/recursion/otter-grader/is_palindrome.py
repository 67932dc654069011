OK_FORMAT = True

test = {
    "name": "is_palindrome",
    "points": 1,
    "suites": [
        {
            "type": "doctest",
            "cases": [
                {
                    "code": """
                    >>> is_palindrome("")
                    True
                    >>> is_palindrome("noon")
                    True
                    >>> is_palindrome("racecar")
                    True
                    >>> is_palindrome("roar")
                    False
                    """,
                }
            ],
        }
    ],
}
