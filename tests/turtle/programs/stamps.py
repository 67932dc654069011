"""Stamps stay in the picture, and the turtles that made them do not."""

import turtle

badge = turtle.Shape("compound")
badge.addcomponent(((0, 0), (20, 0), (10, 25)), "red", "black")
badge.addcomponent(((0, 0), (-20, 0), (-10, -25)), "blue")
turtle.register_shape("badge", badge)
turtle.setup(400, 400)
pen = turtle.Turtle()
pen.color("maroon", "khaki")
pen.penup()
stamps = []
for shape in ("turtle", "arrow", "circle", "square", "badge", "triangle", "classic"):
    pen.shape(shape)
    pen.shapesize(2, 1.5, 2)
    stamps.append(pen.stamp())
    pen.forward(70)
    pen.left(50)
pen.clearstamp(stamps[1])
twin = pen.clone()
twin.shape("badge")
twin.pendown()
twin.goto(-120, -90)
twin.dot()
turtle.done()
