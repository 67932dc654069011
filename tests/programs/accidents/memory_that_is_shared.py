# says: of memory
# time: 10s
import mmap
def f():
    shared = mmap.mmap(-1, 1 << 30)
    while True: shared.write(bytes(1 << 20))  # here
