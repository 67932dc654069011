# says: output limit
def f():
    while True: print("spam" * 20)  # here
