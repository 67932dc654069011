import sys
def depth(n):
    try:
        return depth(n + 1)
    except RecursionError:
        return n
for limit in (50, 5000):
    sys.setrecursionlimit(limit)
    print(sys.getrecursionlimit(), depth(0))
