import turtle as t

SIZE = 140
state = {"mark": "X"}


def start_at(x, y, heading):
    t.penup()
    t.goto(x, y)
    t.setheading(heading)
    t.pendown()


def mouseclick(x, y):
    x = round(x / SIZE) * SIZE
    y = round(y / SIZE) * SIZE
    if abs(x) > SIZE or abs(y) > SIZE:
        return
    if state["mark"] == "X":
        for heading in (45, 135):
            start_at(x, y, heading)
            t.forward(60)
            t.backward(120)
    else:
        start_at(x - 4, y - 46, 0)
        for step in range(36):
            t.forward(8)
            t.left(10)


def choose(mark):
    state["mark"] = mark
    t.title(f"Noughts and crosses ({mark})")
    t.getcanvas().config(cursor="X_cursor" if mark == "X" else "circle")


t.hideturtle()
t.delay(0)
for i in range(3):
    for j in range(3):
        start_at((i - 1.5) * SIZE, (j - 1.5) * SIZE, 0)
        for side in range(4):
            t.forward(SIZE)
            t.left(90)
choose("X")
t.onkey(lambda: choose("X"), "x")
t.onkey(lambda: choose("O"), "o")
t.onscreenclick(mouseclick)
t.listen()
t.mainloop()
