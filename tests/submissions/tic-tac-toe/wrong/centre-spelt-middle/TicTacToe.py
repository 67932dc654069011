from turtle import Screen, Turtle

CENTERS = {
    "NorthWest": (-200, 200), "North": (0, 200), "NorthEast": (200, 200),
    "West": (-200, 0), "Middle": (0, 0), "East": (200, 0),
    "SouthWest": (-200, -200), "South": (0, -200), "SouthEast": (200, -200),
}

screen = Screen()
screen.setup(700, 700)
screen.bgcolor("ivory")
screen.tracer(0)
grid = Turtle(visible=False)
marker = Turtle(visible=False)
marker.width(10)
canvas = screen.getcanvas()
current = "X"

def stroke(pen, start, end):
    pen.penup()
    pen.goto(start)
    pen.pendown()
    pen.goto(end)

def point_to_square(x, y):
    return min(CENTERS, key=lambda s: (CENTERS[s][0] - x) ** 2 + (CENTERS[s][1] - y) ** 2)

def square_to_point(square):
    return CENTERS[square]

def drawX(square):
    x, y = square_to_point(square)
    marker.color("red")
    for d in (75, -75):
        stroke(marker, (x - 75, y + d), (x + 75, y - d))

def drawO(square):
    x, y = square_to_point(square)
    marker.color("blue")
    marker.penup()
    marker.goto(x, y + 80)
    marker.pendown()
    marker.circle(-80)

def mouseclick(x, y):
    {"X": drawX, "O": drawO}[current](point_to_square(x, y))
    screen.update()

def switch(mark, cursor):
    global current
    current = mark
    screen.title("Current player: " + mark)
    canvas.config(cursor=cursor)

def turnX():
    switch("X", "X_cursor")

def turnO():
    switch("O", "circle")

for n in range(-300, 301, 200):
    stroke(grid, (n, -300), (n, 300))
    stroke(grid, (-300, n), (300, n))
screen.update()
turnX()
for key in "xX":
    screen.onkeyrelease(turnX, key)
for key in "oO":
    screen.onkeyrelease(turnO, key)
screen.onclick(mouseclick)
screen.listen()
screen.mainloop()
