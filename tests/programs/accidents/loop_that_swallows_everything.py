# says: still running after
def f():
    while True:
        try:
            while True: pass  # here
        except BaseException:
            pass
