# says: segmentation fault
import ctypes
def f():
    ctypes.string_at(0)  # here
