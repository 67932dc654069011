# says: SIGKILL
import os
def f():
    os.kill(os.getpid(), 9)
