# says: an abort
import os
def f():
    os.abort()  # here
