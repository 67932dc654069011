"""Dialogs check their answers, and take the keyboard away from the canvas."""

# answer: Ada
# answer: many
# answer: 99
# answer: 5
# event: press n
# event: press n
import turtle
from tkinter import messagebox

name = turtle.textinput("Welcome", "Your name?")
sides = turtle.numinput("Shape", "How many sides?", minval=3, maxval=12)
turtle.circle(50, steps=int(sides))
turtle.write(name)
messagebox.showinfo("Done", "There it is.")
turtle.onkey(lambda: print(turtle.textinput("Again", "Another name?")), "n")
turtle.listen()
turtle.done()
