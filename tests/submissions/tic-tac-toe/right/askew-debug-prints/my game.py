from turtle import *
from tkinter import messagebox

turn = "X"
canvas = getcanvas()
columns = {"West": -150, "": -30, "East": 90}
rows = {"North": 140, "": 20, "South": -100}

def move(x, y):
    pu()
    goto(x, y)
    pd()

def point_to_square(x, y):
    for r in rows:
        for c in columns:
            if abs(x - columns[c]) <= 60 and abs(y - rows[r]) <= 60:
                return r + c or "Center"
    return "Outside"

def square_to_point(square):
    for r in rows:
        for c in columns:
            if (r + c or "Center") == square:
                print("center of", square, "is", columns[c], rows[r])
                return columns[c], rows[r]

def drawX(square):
    x, y = square_to_point(square)
    move(x - 35, y + 40)
    seth(-50)
    fd(105)
    move(x + 38, y + 36)
    seth(222)
    fd(105)

def drawO(square):
    x, y = square_to_point(square)
    move(x + 2, y + 43)
    seth(0)
    circle(-40)

def mouseclick(x, y):
    print("clicked", x, y)
    where = point_to_square(x, y)
    if where == "Outside":
        messagebox.showinfo("Oops", "Click inside the board")
    elif turn == "O":
        drawO(where)
    else:
        drawX(where)

def turnX():
    global turn
    turn = "X"
    print("now X")
    canvas.config(cursor="X_cursor")
    title("X goes now")

def turnO():
    global turn
    turn = "O"
    print("now O")
    canvas.config(cursor="circle")
    title("O goes now")

speed(10)
for y in [80, -40]:
    move(-210, y)
    fd(360)
right(90)
for x in [-90, 30]:
    move(x, 200)
    fd(360)
listen()
onkeyrelease(turnX, "x")
onkeyrelease(turnO, "o")
onscreenclick(mouseclick)
mainloop()
