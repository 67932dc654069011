for arguments in [("a", "b"), (7,), (None,)]:
    try:
        print(input(*arguments))
    except TypeError as error:
        print(error)
