# says: still waiting after
import os, signal
def f():
    os.kill(os.getpid(), signal.SIGSTOP)
