from math import cos, sin, tau
from turtle import *

BOARD = [["SouthWest", "West", "NorthWest"],
         ["South", "Center", "North"],
         ["SouthEast", "East", "NorthEast"]]

def trace(points):
    penup()
    for point in points:
        goto(point)
        pendown()
    update()

def point_to_square(x, y):
    return BOARD[min(int(x), 2)][min(int(y), 2)]

def square_to_point(square):
    for i, column in enumerate(BOARD):
        if square in column:
            return (i + 0.5, column.index(square) + 0.5)

def drawX(square):
    x, y = square_to_point(square)
    trace([(x - 0.3, y - 0.3), (x + 0.3, y + 0.3)])
    trace([(x + 0.3, y - 0.3), (x - 0.3, y + 0.3)])

def drawO(square):
    x, y = square_to_point(square)
    trace([(x + 0.35 * cos(tau * i / 40), y + 0.35 * sin(tau * i / 40)) for i in range(41)])

def mouseclick(x, y):
    draw_mark(point_to_square(x, y))

def turnX():
    global draw_mark
    draw_mark = drawX
    title("Turn: X")
    canvas.config(cursor="X_cursor")

def turnO():
    global draw_mark
    draw_mark = drawO
    title("Turn: O")
    canvas.config(cursor="circle")

setup(600, 600)
setworldcoordinates(0, 0, 3, 3)
canvas = getcanvas()
tracer(False)
hideturtle()
width(4)
for n in (1, 2):
    trace([(n, 0), (n, 3)])
    trace([(0, n), (3, n)])
turnX()
onkeyrelease(turnX, "x")
onkeyrelease(turnX, "X")
onkeyrelease(turnO, "o")
onkeyrelease(turnO, "O")
onscreenclick(mouseclick)
listen()
mainloop()
