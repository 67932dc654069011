import turtle

NAMES = ["SouthEast", "South", "SouthWest", "East", "Center", "West",
         "NorthEast", "North", "NorthWest"]
x_to_move = True


def jump(x, y):
    turtle.up()
    turtle.setposition(x, y)
    turtle.down()


def point_to_square(x, y):
    if 0 <= x < 225 and 0 <= y < 225:
        return NAMES[int(y // 75) * 3 + int(x // 75)]


def square_to_point(square):
    row, col = divmod(NAMES.index(square), 3)
    return col * 75 + 37.5, row * 75 + 37.5


def drawX(square):
    for angle in (45, 135, 225, 315):
        jump(*square_to_point(square))
        turtle.setheading(angle)
        turtle.forward(35)


def drawO(square):
    x, y = square_to_point(square)
    jump(x + 26, y)
    turtle.setheading(90)
    turtle.circle(26)


def mouseclick(x, y):
    square = point_to_square(x, y)
    if square is None:
        return
    if x_to_move:
        drawX(square)
    else:
        drawO(square)


def turnX():
    global x_to_move
    x_to_move = True
    turtle.title("Tic Tac Toe - X's turn")
    turtle.getcanvas().config(cursor="X_cursor")


def turnO():
    global x_to_move
    x_to_move = False
    turtle.title("Tic Tac Toe - O's turn")
    turtle.getcanvas().config(cursor="circle")


turtle.speed("fastest")
turtle.ht()
for place in (75, 150):
    jump(place, 0)
    turtle.sety(225)
    jump(0, place)
    turtle.setx(225)
turnX()
turtle.onkeypress(turnX, "X")
turtle.onkeypress(turnO, "O")
turtle.onscreenclick(mouseclick)
turtle.listen()
turtle.mainloop()
