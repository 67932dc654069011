"""Undoing, clearing and resetting affect only their own turtle."""

# event: press u
# event: press u
# event: press u
# event: press c
# event: press r
import turtle

kept, cleared, restarted = turtle.Turtle(), turtle.Turtle(), turtle.Turtle()
for pen, color in ((kept, "green"), (cleared, "gray"), (restarted, "purple")):
    pen.color(color)
    pen.forward(60)
    pen.left(90)
    pen.begin_fill()
    pen.circle(20, 180)
    pen.end_fill()
    pen.forward(30)
    pen.circle(-15)
    pen.write("gone")
turtle.onkey(kept.undo, "u")
turtle.onkey(lambda: cleared.clear() or cleared.back(20), "c")
turtle.onkey(lambda: restarted.reset() or restarted.goto(-30, -30), "r")
turtle.listen()
turtle.done()
