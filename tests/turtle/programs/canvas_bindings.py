"""Tk's own events and items, reached through getcanvas()."""

# event: click 50 60
# event: click -110 -110
# event: drag 0 0 10 10 20 30
# event: press q
# event: press Q
# event: press Control-s
# event: press s
# event: press Return
import turtle

turtle.setup(601, 450)
canvas = turtle.getcanvas()
box = canvas.create_rectangle(-150, 80, -80, 150, fill="pink", width=2, tags="box")
canvas.create_line([(0, 0), (40, -70)], fill="SeaGreen", width=4)


def report(event):
    print(event.num, event.x, event.y, canvas.canvasx(event.x), canvas.canvasy(event.y))


def save(event):
    print("save")
    return "break"


canvas.tag_bind("box", "<1>", lambda event: canvas.move(box, 5, -5))
canvas.tag_raise("box")
canvas.bind("<Button>", report)
canvas.bind("<B1-Motion>", report)
canvas.bind("<ButtonRelease-1>", report)
canvas.bind("<Key>", lambda event: print(event.keysym, repr(event.char)))
canvas.bind("q", lambda event: print("quiet"))
canvas.bind("<Control-s>", save)
canvas.bind_all("<Key-s>", lambda event: print("everywhere"))
turtle.listen()
print(turtle.window_width(), turtle.window_height(), turtle.screensize())
turtle.done()
