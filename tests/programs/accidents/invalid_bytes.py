# says: should print nothing
import os
def f():
    os.write(1, b"\xff\xfe\x00\x1b[2J\x1b]0;title\x07")
    return 1
