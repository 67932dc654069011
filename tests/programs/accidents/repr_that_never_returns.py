# says: still running after
class Odd:
    def __repr__(self):
        while True: pass  # here
def f():
    return Odd()
