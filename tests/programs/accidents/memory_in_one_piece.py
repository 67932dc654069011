# says: of memory
def f():
    return [0] * 10**10  # here
