# says: still running after
import itertools
def f():
    sum(itertools.repeat(0))  # here
