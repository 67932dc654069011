# says: asked for input
def f():
    while True:
        try: input("Again? ")
        except BaseException: pass
