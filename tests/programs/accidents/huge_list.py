# says: too large
# time: 10s
def f():
    return [0] * 3_000_000
