"""Presses and releases, both cases, and a binding for any key that the others outrank."""

# event: press Up
# event: press a
# event: press A
# event: press space
# event: press 1
# event: press b
# event: press plus
# event: press Escape
# event: press Up
import turtle


def say(text):
    return lambda: print(text)


def choose(name, cursor):
    turtle.title(name)
    turtle.getcanvas().config(cursor=cursor)


turtle.onkeypress(say("any"))
turtle.onkeypress(lambda: turtle.forward(40), "Up")
turtle.onkeyrelease(lambda: turtle.left(30), "Up")
turtle.onkey(lambda: choose("lower", "circle"), "a")
turtle.onkey(lambda: choose(("upper", "case A"), "X_cursor"), "A")
turtle.onkeypress(say("space"), "space")
turtle.onkeypress(say("one"), "1")
turtle.onkey(say("capital B"), "B")
turtle.onkey(say("plus"), "plus")
turtle.onkey(lambda: turtle.onkey(None, "Up"), "Escape")
turtle.listen()
turtle.mainloop()
