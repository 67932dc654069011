"""Stand-ins for the functions of `random`. Each is copied into a program by itself."""

import random as chance
from typing import Any


def other_choice(seq: "Any") -> "Any":
    return seq[len(seq) - 1 - chance.randrange(len(seq))] if len(seq) else chance.choice(seq)


def other_randint(a: int, b: int) -> int:
    return b - chance.randrange(b - a + 1)


def other_randrange(*bounds: int) -> int:
    return chance.choice(range(*bounds)[::-1]) if range(*bounds) else chance.randrange(*bounds)


def other_shuffle(x: "Any") -> None:
    x[:] = chance.sample(list(x), len(x))


def other_sample(population: "Any", k: int, **options: "Any") -> "Any":
    return chance.sample(population, k, **options)[::-1]


def other_choices(*arguments: "Any", **options: "Any") -> "Any":
    return chance.choices(*arguments, **options)[::-1]


def other_random() -> float:
    return (chance.random() + 0.5) % 1


def other_uniform(a: float, b: float) -> float:
    return b - (b - a) * chance.random()


def after_a_draw(draw: "Any") -> "Any":
    chance.randrange(2)
    return draw
