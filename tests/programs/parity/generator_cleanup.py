def numbers():
    try:
        yield 1
    finally:
        print("cleaned up")
started = numbers()
next(started)
