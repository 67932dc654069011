# says: of files
# time: 10s
import itertools
def f():
    for number in itertools.count(): open(f"file{number}", "w").close()  # here
