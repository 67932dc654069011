"""A world whose y axis points down, changed after something was drawn."""

# event: click 25 75
import turtle

turtle.setup(420, 420)
turtle.setworldcoordinates(0, 0, 200, 200)
turtle.goto(50, 20)
turtle.setworldcoordinates(0, 100, 100, 0)
turtle.pensize(2.5)
turtle.onscreenclick(turtle.goto)
turtle.done()
