"""Plays the game without knowing the secret, and judges the answers once it is out."""

import re

from gradelark import Student

GUESSES = [1, 10, 2, 9, 3, 8, 4, 7, 5, 6]


def answers_are_true(student: Student) -> None:
    program = student.run()
    program.read()
    replies: dict[int, str] = {}
    for guess in GUESSES:
        program.send(str(guess))
        replies[guess] = program.read().lower()
        if not program.waiting:
            break
    assert not program.waiting, "Every number from 1 to 10 was guessed, but the game went on."

    secret = guess
    for guess, reply in replies.items():
        answer = "too low" if guess < secret else "too high" if guess > secret else "correct"
        said = re.findall(r"\b(?:too low|too high|correct)\b", reply)
        assert set(said) == {answer}, (
            f"The game ended at {secret}, so the answer to {guess} should be “{answer}”."
        )
    assert str(len(replies)) in re.findall(r"\d+", replies[secret]), (
        f"The last answer should give the number of guesses, which is {len(replies)}."
    )
