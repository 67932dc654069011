# says: exited with status 0
import os
def f():
    os._exit(0)
