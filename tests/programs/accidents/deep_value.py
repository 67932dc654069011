# says: too deep
def f():
    value = []
    for _ in range(100_000): value = [value]
    return value
