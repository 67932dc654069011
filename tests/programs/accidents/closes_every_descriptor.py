# says: closed the connection
import os
def f():
    os.closerange(0, 256)
    return 1
