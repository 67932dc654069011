"""Clicks, drags and releases on turtles: the topmost visible one gets them."""

# event: drag 0 0 40 30 90 -20
# event: click 0 0
# event: click -100 100
# event: click -100 100 3
# event: click -125 100
# event: click 150 150
import turtle


def piece(shape, x, y):
    result = turtle.Turtle(shape)
    result.penup()
    result.goto(x, y)
    result.pendown()
    return result


below = piece("square", -100, 100)
below.shapesize(3)
below.onclick(lambda x, y: print("below", x, y))
above = piece("circle", -100, 100)
above.onclick(lambda x, y: print("above", x, y))
above.onclick(lambda x, y: above.stamp(), 3)
hidden = piece("square", 150, 150)
hidden.onclick(lambda x, y: print("hidden"))
hidden.hideturtle()
brush = piece("turtle", 0, 0)
brush.ondrag(brush.goto)
brush.onrelease(lambda x, y: brush.dot(9))
turtle.onscreenclick(lambda x, y: print("screen", x, y))
turtle.done()
