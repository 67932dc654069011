"""Clearing the screen drops its drawing, its background and its callbacks."""

# event: click 40 40
# event: press c
# event: click 80 -40
# event: press c
import turtle


def start_over():
    print("clearing")
    turtle.clearscreen()
    turtle.mode("logo")
    turtle.colormode(255)
    turtle.pencolor(10, 120, 200)
    turtle.forward(70)


turtle.screensize(1200, 1000, "ivory")
turtle.onscreenclick(turtle.goto)
turtle.onkey(start_over, "c")
turtle.listen()
turtle.done()
