# says: still running after
def f():
    while True: pass  # here
