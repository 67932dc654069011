# says: raised Odd
class Odd(Exception):
    def __str__(self):
        raise self
def f():
    raise Odd  # here
