import threading
def later():
    threading.main_thread().join()
    print("after main")
threading.Thread(target=later).start()
print("main")
