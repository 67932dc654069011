"""A tic-tac-toe board. Press X or O to choose a player, and click a square to mark it."""

import turtle
from turtle import mainloop

SIDE = 150
REACH = 50  # From the centre of a mark to its edge.
ROWS = (
    ("NorthWest", "North", "NorthEast"),
    ("West", "Center", "East"),
    ("SouthWest", "South", "SouthEast"),
)
CENTRES = {
    name: ((column - 1) * SIDE, (1 - row) * SIDE)
    for row, names in enumerate(ROWS)
    for column, name in enumerate(names)
}
CURSORS = {"X": "X_cursor", "O": "circle"}

player = "X"
canvas = turtle.getcanvas()


def point_to_square(x: float, y: float) -> str:
    """Name the square that holds a point. A point off the board gets the nearest square."""
    half = SIDE / 2
    column = 0 if x < -half else 2 if x > half else 1
    row = 0 if y > half else 2 if y < -half else 1
    return ROWS[row][column]


def square_to_point(square: str) -> tuple[int, int]:
    """Return the centre of a square."""
    return CENTRES[square]


def draw_line(x1: float, y1: float, x2: float, y2: float) -> None:
    """Draw a straight line, and leave the pen up."""
    turtle.goto(x1, y1)
    turtle.pendown()
    turtle.goto(x2, y2)
    turtle.penup()


def draw_board() -> None:
    """Draw the four lines of the grid."""
    edge = 1.5 * SIDE
    for offset in (-SIDE / 2, SIDE / 2):
        draw_line(offset, -edge, offset, edge)
        draw_line(-edge, offset, edge, offset)


def drawX(square: str) -> None:
    """Draw an X in the middle of a square."""
    x, y = square_to_point(square)
    turtle.pencolor("firebrick")
    draw_line(x - REACH, y - REACH, x + REACH, y + REACH)
    draw_line(x - REACH, y + REACH, x + REACH, y - REACH)
    turtle.update()


def drawO(square: str) -> None:
    """Draw an O in the middle of a square."""
    x, y = square_to_point(square)
    turtle.pencolor("royalblue")
    # The turtle always faces east, so a circle starts at its lowest point.
    turtle.goto(x, y - REACH)
    turtle.pendown()
    turtle.circle(REACH)
    turtle.penup()
    turtle.update()


def mouseclick(x: float, y: float) -> None:
    """Put the current player's mark in the square that was clicked."""
    if max(abs(x), abs(y)) > 1.5 * SIDE:
        return
    draw = drawX if player == "X" else drawO
    draw(point_to_square(x, y))


def give_turn(mark: str) -> None:
    """Make mark the current player, and show that in the title and the cursor."""
    global player
    player = mark
    turtle.title(f"Tic-Tac-Toe: {mark} to move")
    canvas.config(cursor=CURSORS[mark])


def turnX() -> None:
    """Give the move to X."""
    give_turn("X")


def turnO() -> None:
    """Give the move to O."""
    give_turn("O")


def set_up() -> None:
    """Draw the empty board and register the callbacks."""
    turtle.setup(4 * SIDE, 4 * SIDE)
    # Without animation, a second click cannot interrupt a half-drawn mark.
    turtle.tracer(0)
    turtle.hideturtle()
    turtle.pensize(6)
    turtle.penup()
    draw_board()
    turtle.update()
    turnX()
    turtle.onscreenclick(mouseclick)
    for key, callback in (("x", turnX), ("X", turnX), ("o", turnO), ("O", turnO)):
        turtle.onkeyrelease(callback, key)
    turtle.listen()


set_up()
mainloop()
