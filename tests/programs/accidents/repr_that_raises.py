# says: which is an Odd
class Odd:
    def __repr__(self):
        raise SystemExit
def f():
    return Odd()
