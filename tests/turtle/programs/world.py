"""World coordinates, with different scales across and up."""

# event: click 0.5 1
# event: click 7.25 3.1
import turtle

turtle.setup(640, 480)
turtle.setworldcoordinates(-1, -1, 9, 4)
for end in ((8, 0), (0, 3.5)):
    turtle.goto(end)
    turtle.home()


def ring(x, y):
    print(round(x, 6), round(y, 6))
    turtle.penup()
    turtle.goto(x, y - 0.5)
    turtle.pendown()
    turtle.circle(0.5)
    turtle.dot(10, "red")
    turtle.write("here", font=("Times", 14, "normal"))


turtle.onscreenclick(ring)
turtle.done()
