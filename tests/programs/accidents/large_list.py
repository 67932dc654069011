# says: returned [0, 1, 2
# time: 10s
def f():
    return list(range(490_000))
