# says: of files
# time: 10s
def f():
    with open("big", "wb", buffering=0) as file:
        while True: file.write(bytes(1 << 20))  # here
