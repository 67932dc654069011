import turtle

SQUARES = "NorthWest North NorthEast West Center East SouthWest South SouthEast".split()
CELL = 130
LEFT, TOP = -195, 170


def point_to_square(x, y):
    row, col = int((TOP - y) // CELL), int((x - LEFT) // CELL)
    return SQUARES[3 * row + col] if row in range(3) and col in range(3) else None


def square_to_point(square):
    n = SQUARES.index(square)
    return LEFT + CELL * (n % 3) + CELL // 2, TOP - CELL * (n // 3) - CELL // 2


class Board:
    def __init__(self):
        self.pen = pen = turtle.Turtle()
        pen.speed(0)
        pen.hideturtle()
        pen.penup()
        pen.goto(0, TOP + 30)
        pen.write("Tic-Tac-Toe", align="center", font=("Arial", 24, "bold"))
        pen.goto(LEFT, TOP)
        pen.color("white", "darkgreen")
        pen.begin_fill()
        for _ in range(4):
            pen.forward(3 * CELL)
            pen.right(90)
        pen.end_fill()
        pen.pensize(5)
        for i in (1, 2):
            self.segment(LEFT + i * CELL, TOP, 0, -3 * CELL)
            self.segment(LEFT, TOP - i * CELL, 3 * CELL, 0)
        self.turnX()

    def segment(self, x, y, dx, dy):
        self.pen.goto(x, y)
        self.pen.pendown()
        self.pen.goto(x + dx, y + dy)
        self.pen.penup()

    def mouseclick(self, x, y):
        square = point_to_square(x, y)
        if not square:
            return
        x, y = square_to_point(square)
        if self.player == "X":
            self.segment(x - 40, y - 45, 80, 90)
            self.segment(x - 40, y + 45, 80, -90)
        else:
            self.pen.goto(x, y - 45)
            self.pen.pendown()
            self.pen.circle(45)
            self.pen.penup()

    def announce(self, player, cursor):
        self.player = player
        turtle.title("Tic-Tac-Toe | %s plays" % player)
        turtle.getcanvas().config(cursor=cursor)

    def turnX(self):
        self.announce("X", "X_cursor")

    def turnO(self):
        self.announce("O", "circle")


if __name__ == "__main__":
    board = Board()
    turtle.onscreenclick(board.mouseclick)
    turtle.onkeyrelease(board.turnX, "x")
    turtle.onkeyrelease(board.turnO, "o")
    turtle.listen()
    turtle.mainloop()
