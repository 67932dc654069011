# says: no other programs
import os
def f():
    for _ in range(3): os.fork()  # here
