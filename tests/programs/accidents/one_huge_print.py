# says: output limit
def f():
    print("x" * 30_000_000)  # here
