# says: still running after
def f():
    n = 10
    return n ** n ** 9  # here
