"""With tracing off, the last stroke is not shown until the next update."""

import turtle

turtle.tracer(7)
for step in range(100):
    turtle.forward(step * 2)
    turtle.left(91)
turtle.tracer(0)
turtle.pencolor("red")
turtle.circle(60, steps=7)
turtle.update()
turtle.forward(100)
turtle.done()
