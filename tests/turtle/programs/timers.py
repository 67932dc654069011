"""Timers run in the order in which they fall due, and can be cancelled."""

# event: click 0 0
# event: wait 1000
import turtle

turtle.tracer(0)
canvas = turtle.getcanvas()


def tick(remaining):
    turtle.forward(10 * remaining)
    turtle.left(70)
    turtle.update()
    if remaining:
        turtle.ontimer(lambda: tick(remaining - 1), 5 * (remaining % 2))


def start(x, y):
    turtle.ontimer(lambda: print("first"), 10)
    canvas.after_cancel(canvas.after(20, print, "never"))
    canvas.after(30, print, "second")
    turtle.ontimer(lambda: tick(6), 40)


turtle.onscreenclick(start)
turtle.done()
