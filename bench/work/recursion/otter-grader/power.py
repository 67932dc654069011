OK_FORMAT = True

test = {
    "name": "power",
    "points": 1,
    "suites": [
        {
            "type": "doctest",
            "cases": [
                {
                    "code": """
                    >>> power(2, 0)
                    1
                    >>> power(2, 10)
                    1024
                    >>> power(-3, 3)
                    -27
                    >>> power(7, 20)
                    79792266297612001
                    """,
                }
            ],
        }
    ],
}
