test = {
    "name": "binary",
    "points": 1,
    "suites": [
        {
            "type": "doctest",
            "setup": ">>> from recursion import binary",
            "cases": [
                {
                    "code": """
                    >>> binary(0)
                    '0'
                    >>> binary(1)
                    '1'
                    >>> binary(6)
                    '110'
                    >>> binary(1000)
                    '1111101000'
                    """,
                }
            ],
        }
    ],
}
