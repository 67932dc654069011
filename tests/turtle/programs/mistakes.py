"""What Tk refuses, and that an error in a callback does not end the program."""

# event: click 20 20
# event: press e
# event: click -40 10
import tkinter
import turtle

canvas = turtle.getcanvas()
for mistake in (
    lambda: canvas.config(cursor="O_cursor"),
    lambda: canvas.config(cursor="x_cursor"),
    lambda: canvas.config(bg="blurple"),
    lambda: canvas.config(curser="circle"),
    lambda: turtle.pencolor("#12345"),
    lambda: turtle.bgcolor("light  blue"),
    lambda: turtle.onkey(print, "up"),
    lambda: turtle.onkey(print, "Enter"),
    lambda: turtle.onscreenclick(print, 9),
    lambda: turtle.write("a", font=("Arial", 12.5)),
    lambda: turtle.write("a", font=("Arial", 12, "Bold")),
    lambda: turtle.ontimer(print, 0.5),
    lambda: turtle.bgpic("absent.gif"),
):
    try:
        mistake()
        print("accepted")
    except (tkinter.TclError, turtle.TurtleGraphicsError) as error:
        print(type(error).__name__, error)


def stumble(x, y):
    turtle.goto(x, y)
    turtle.forward(1 / 0)


turtle.onscreenclick(stumble)
turtle.onscreenclick(lambda x, y: print("still here"), add=True)
turtle.onkey(stumble, "e")
turtle.listen()
turtle.done()
