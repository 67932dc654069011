"""The canvas hears no key before listen(), though its window does."""

# event: press f
# event: click 0 0
# event: press f
import turtle

window = turtle.getcanvas().winfo_toplevel()
window.config(cursor="hand2")
# This reaches only the frame behind the canvas, unlike config().
turtle.getcanvas().configure(cursor="watch")
window.bind("<KeyPress>", lambda event: print("window", event.keysym))
turtle.onkey(lambda: turtle.forward(50), "f")
turtle.onscreenclick(turtle.listen)
turtle.done()
