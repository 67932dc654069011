# says: still running after
import threading
def spin():
    while True: pass
def f():
    thread = threading.Thread(target=spin)
    thread.start()
    thread.join()
