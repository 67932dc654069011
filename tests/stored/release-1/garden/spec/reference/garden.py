from turtle import *


def jump(x, y):
    penup()
    goto(x, y)
    setheading(0)
    pendown()


def fence():
    jump(-50, -120)
    forward(numinput("Fence", "How long?"))


def plant():
    fillcolor("#00ff00")
    begin_fill()
    for _ in range(4):
        forward(50)
        left(90)
    end_fill()
    pensize(3)
    jump(-100, 0)
    circle(30)
    jump(100, 0)
    circle(40, 180)
    jump(0, -80)
    dot(10, "red")
    jump(-180, -100)
    for step in range(30):
        forward(4)
        left(step / 2)
    jump(0, 100)
    write("Garden", align="center", font=("Arial", 12, "normal"))


def dig(x, y):
    print("dug", round(x), round(y))


def clear_soon():
    title("Digging")
    getcanvas().config(cursor="circle")
    ontimer(clear, 500)


if __name__ == "__main__":
    setup(400, 300)
    plant()
    onscreenclick(dig)
    onscreenclick(lambda x, y: print("watered"), 3)
    onkey(clear_soon, "c")
    listen()
    mainloop()
