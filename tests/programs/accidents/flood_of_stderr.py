# says: output limit
import sys
def f():
    while True: print("spam" * 200, file=sys.stderr)  # here
