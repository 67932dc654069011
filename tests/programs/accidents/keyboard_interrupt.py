# says: raised KeyboardInterrupt
def f():
    raise KeyboardInterrupt  # here
