test = {
    "name": "flatten",
    "points": 1,
    "suites": [
        {
            "type": "doctest",
            "setup": ">>> from recursion import flatten",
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
