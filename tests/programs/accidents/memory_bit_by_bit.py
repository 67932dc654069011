# says: of memory
# time: 10s
kept = []
def f():
    while True: kept.append([0] * 100)  # here
