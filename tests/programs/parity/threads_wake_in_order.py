import threading, time
def wake(delay):
    time.sleep(delay)
    print(delay)
for delay in (0.9, 0.1, 0.5):
    threading.Thread(target=wake, args=[delay]).start()
