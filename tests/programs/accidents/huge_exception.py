# says: raised ValueError
def f():
    raise ValueError("\x1b[31m" * 5_000_000)  # here
