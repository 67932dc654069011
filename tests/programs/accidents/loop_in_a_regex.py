# says: still running after
import re
def f():
    re.match("(a+)+$", "a" * 60 + "b")  # here
