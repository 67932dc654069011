# says: Too many open files
kept = []
def f():
    while True: kept.append(open(__file__))  # here
