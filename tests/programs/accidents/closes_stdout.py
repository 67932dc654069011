# says: closed file
import sys
def f():
    sys.stdout.close()
    print("late")  # here
