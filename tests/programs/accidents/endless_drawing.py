# says: still running after
# time: 1s
import turtle
def f():
    while True: turtle.forward(1); turtle.left(1)  # here
