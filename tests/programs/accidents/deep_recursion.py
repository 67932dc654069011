# says: called itself too many times
def f():
    return f()  # here
