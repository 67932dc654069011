from turtle import *

player = "X"
canvas = getcanvas()

def line(x1, y1, x2, y2):
    penup()
    goto(x1, y1)
    pendown()
    goto(x2, y2)

def point_to_square(x, y):
    name = ""
    if y > 50:
        name = "North"
    elif y < -50:
        name = "South"
    if x < -50:
        name += "West"
    elif x > 50:
        name += "East"
    if name == "":
        name = "Center"
    return name

def square_to_point(square):
    x = 0
    y = 0
    if "North" in square:
        y = 100
    if "South" in square:
        y = -100
    if "West" in square:
        x = -100
    if "East" in square:
        x = 100
    return (x, y)

def drawX(square):
    x, y = square_to_point(square)
    line(x - 35, y - 35, x + 35, y + 35)
    line(x - 35, y + 35, x + 35, y - 35)

def drawO(square):
    x, y = square_to_point(square)
    penup()
    goto(x, y - 35)
    pendown()
    circle(35)

def mouseclick(x, y):
    if abs(x) > 150 or abs(y) > 150:
        return
    square = point_to_square(x, y)
    if player == "X":
        drawX(square)
    else:
        drawO(square)

def turnX():
    global player
    player = "X"
    title("Player X")
    canvas.config(cursor="X_cursor")

def turnO():
    global player
    player = "O"
    title("Player O")
    canvas.config(cursor="circle")

speed(0)
hideturtle()
pensize(3)
line(-50, -250, -50, 250)
line(50, -250, 50, 250)
line(-250, -50, 250, -50)
line(-250, 50, 250, 50)
turnX()
onscreenclick(mouseclick)
onkeyrelease(turnX, "x")
onkeyrelease(turnO, "o")
listen()
mainloop()
