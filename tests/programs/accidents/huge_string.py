# says: too large
def f():
    return "x" * 50_000_000
