# says: returned 0x1000
def f():
    return 1 << 8_000_000
