# says: still running after
import time
def f():
    while True: time.sleep(1)  # here
