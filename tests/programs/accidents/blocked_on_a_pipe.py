# says: still waiting after
import os
def f():
    os.read(os.pipe()[0], 1)  # here
