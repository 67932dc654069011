"""Fills, pens, text and a background, with no events."""

import turtle

turtle.setup(500, 400)
turtle.title("A house")
turtle.bgcolor("light sky blue")
pen = turtle.Turtle()


def jump(x, y):
    pen.penup()
    pen.goto(x, y)
    pen.pendown()


def filled(color, sides, length):
    pen.fillcolor(color)
    pen.begin_fill()
    for _ in range(sides):
        pen.forward(length)
        pen.left(360 / sides)
    pen.end_fill()


pen.pensize(3)
jump(-150, -120)
filled("Wheat3", 4, 140)
jump(-150, 20)
filled("#b22", 3, 140)
jump(150, 80)
pen.color((1.0, 0.5, 0.0), "gold")
pen.begin_fill()
pen.circle(40)
pen.end_fill()
jump(50, -40)
pen.color("dark slate grey", "white")
pen.begin_fill()
for _ in range(5):
    pen.forward(130)
    pen.right(144)
pen.end_fill()
jump(-80, -50)
pen.dot(30, "navy")
jump(0, -180)
pen.write("Home <sweet> & home", align="center", font=("Arial", 18, "bold"))
jump(-240, 150)
pen.write("two\nlines", font=("Courier", 12, "italic"))
jump(240, 170)
pen.write(42, align="right")
turtle.done()
