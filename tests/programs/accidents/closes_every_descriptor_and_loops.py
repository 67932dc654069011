# says: still running after
import os
def f():
    os.closerange(0, 256)
    while True: pass
