from turtle import *

places = [("NorthWest", -160, 160), ("North", 0, 160), ("NorthEast", 160, 160),
          ("West", -160, 0), ("Center", 0, 0), ("East", 160, 0),
          ("SouthWest", -160, -160), ("South", 0, -160), ("SouthEast", 160, -160)]

def point_to_square(x, y):
    for name, cx, cy in places:
        if cx - 80 <= x <= cx + 80 and cy - 80 <= y <= cy + 80:
            return name

def square_to_point(square):
    for name, cx, cy in places:
        if name == square:
            return cx, cy

def drawX(square):
    goto(square_to_point(square))
    pendown()
    left(45)
    for arm in range(4):
        forward(70)
        back(70)
        left(90)
    penup()
    home()

def drawO(square):
    goto(square_to_point(square))
    forward(55)
    left(90)
    pendown()
    circle(55, 180)
    circle(55, 180)
    penup()
    home()

def mouseclick(x, y):
    square = point_to_square(x, y)
    if square != None and player == "x":
        drawX(square)
    if square != None and player == "o":
        drawO(square)

def turnX():
    global player
    player = "x"
    title("next mark: " + player)
    canvas.config(cursor="X_cursor")

def turnO():
    global player
    player = "o"
    title("next mark: " + player)
    canvas.config(cursor="circle")

def main():
    speed(0)
    hideturtle()
    penup()
    goto(-80, -80)
    pendown()
    # go round the middle square, with two spokes at each corner
    for corner in range(4):
        forward(320)
        back(160)
        left(90)
        back(160)
        forward(160)
    penup()
    home()
    turnX()
    onscreenclick(mouseclick, 1)
    onkeypress(turnX, "x")
    onkeypress(turnO, "o")
    listen()

canvas = getcanvas()
main()
mainloop()
