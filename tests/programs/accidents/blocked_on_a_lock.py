# says: still waiting after
import threading
def f():
    threading.Event().wait()  # here
