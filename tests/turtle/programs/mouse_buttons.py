"""Each button has its own callbacks, which can be added to and removed."""

# event: click 10 20
# event: click -100.4 55.6 2
# event: click 200 -150 3
# event: click 30 40 3
# event: click -30 -40 2
import turtle

screen = turtle.Screen()


def mark_once(x, y):
    turtle.dot(12, "red")
    screen.onclick(None, 2)


screen.onclick(turtle.goto)
screen.onclick(lambda x, y: print(x, y), add=True)
screen.onclick(mark_once, 2)
screen.onclick(lambda x, y: print("replaced"), 3)
screen.onclick(lambda x, y: turtle.setheading(turtle.towards(x, y)) or turtle.forward(25), 3)
screen.mainloop()
