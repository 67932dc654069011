OK_FORMAT = True

test = {
    "name": "digit_sum",
    "points": 1,
    "suites": [
        {
            "type": "doctest",
            "cases": [
                {
                    "code": """
                    >>> digit_sum(0)
                    0
                    >>> digit_sum(7)
                    7
                    >>> digit_sum(10)
                    1
                    >>> digit_sum(98765)
                    35
                    """,
                }
            ],
        }
    ],
}
