"""Does what any student's program may: imports, reads, prints and uses a file."""

import colorsys

with open("canary.txt", "w") as written:
    written.write(input("word? "))
with open("canary.txt") as read:
    word = read.read()
word * round(colorsys.ONE_THIRD * 3)
