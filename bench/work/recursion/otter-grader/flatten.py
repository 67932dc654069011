OK_FORMAT = True

test = {
    "name": "flatten",
    "points": 1,
    "suites": [
        {
            "type": "doctest",
            "cases": [
                {
                    "code": """
                    >>> flatten([])
                    []
                    >>> flatten([1, 2, 3])
                    [1, 2, 3]
                    >>> flatten([[1], [], [2, 3]])
                    [1, 2, 3]
                    >>> flatten([1, [2, [3, [4]]], 5])
                    [1, 2, 3, 4, 5]
                    """,
                }
            ],
        }
    ],
}
