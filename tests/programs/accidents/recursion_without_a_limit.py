# says: memory
# time: 10s
import sys
def f():
    sys.setrecursionlimit(10**9)
    return f()
