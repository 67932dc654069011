"""The picture outlives the window, and the program goes on after the loop."""

# event: click 5 5 3
# event: click 5 5
import tkinter
import turtle

pen = turtle.Turtle()
for _ in range(36):
    pen.forward(10)
    pen.left(10)
turtle.exitonclick()
try:
    pen.forward(10)
except tkinter.TclError as error:
    print(error)
