"""The rules of poker, and the hands on which they are tried. A hand is written "AS 10H 7C ..."."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from random import Random

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SUITS = "CDHS"
DECK = [rank + suit for suit in SUITS for rank in RANKS]
RUNS = [[*RANKS, "A"][low : low + 5] for low in range(10)]

# Best first, with the words for each class and the ways to spell its label. "~" is any gap.
CLASSES = {
    "straightflush": ("a straight flush", r"str[a-z]{0,6}~flush|royal(~straight)?(~flush)?"),
    "fourkind": ("four of a kind", r"(four|#4)~(of?~)?(a~)?k(ind)?|fours?\b|quad"),
    "fullhouse": ("a full house", r"full(~house|\b)|boat"),
    "flush": ("a flush", r"flush"),
    "straight": ("a straight", r"stra[igh]+t"),
    "threekind": ("three of a kind", r"(three|#3)~(of?~)?(a~)?k(ind)?|threes?\b|trip|\bset\b"),
    "twopair": ("two pair", r"(two|#2|double)~pair"),
    "pair": ("a pair", r"((one|#1)~)?pair|(two|#2)~(of~)?(a~)?kind"),
    "highcard": ("a high card", r"high(est)?~card|high\b|no~(pair|hand)|nothing|^\W*none|bust"),
}
# "#" marks a digit that must not be the end of a longer number.
LABEL = re.compile(
    "|".join(f"(?P<{name}>{spellings})" for name, (_, spellings) in CLASSES.items())
    .replace("~", "[ _-]?")
    .replace("#", r"(?<![\d.,])"),
    re.IGNORECASE,
)

# Easy to read, so they come ahead of the generated hands of their size.
CHOSEN = [
    "2C 5D 8H JS KC",
    "2C 2D 5H 9S KC",
    "2C 2D 9H 9S KC",
    "7C 7D 7H 2S KC",
    "3C 4D 5H 6S 7C",
    "2C 5C 8C JC KC",
    "2H 5H 8H JH KH",
    "7C 7D 7H KS KC",
    "7C 7D 7H 7S KC",
    "3H 4H 5H 6H 7H",
    "2C 5D 9H KS 2D",
    "10H JD QS KC 2C",
    "10H JD QS KC AC",
    "AC 2D 3H 4S 5C",
    "QC KD AH 2S 3C",
    "2C 3D 4H 4S 6C",
    "10S JS QS KS 2S",
    "10S JS QS KS AS",
    "AD 2D 3D 4D 5D",
    "QC KC AC 2C 3C",
    "2C 3D 4H 4S 5C 6D",
    "2C 2D 5H 5S 9C 9D",
    "4C 4D 4H 9S 9C 9D",
    "2C 4C 6C 8C 10C QC",
    "3H 4H 5H 6H 7C KH",
    "2C 4C 6C 8C 10C QC KC",
    "4C 4D 4H 9S 9C KD KH",
    "4C 4D 4H 4S 9C 9D 9H",
]


def holds(hand: str) -> dict[str, bool | None]:
    """Whether the hand has each class, best first. None is where the student may choose."""
    cards = set(hand.split())
    ranks = Counter(card[:-1] for card in cards)
    sets = sorted(ranks.values(), reverse=True)

    def free_between(surely: bool, arguably: bool) -> bool | None:
        return surely or (None if arguably else False)

    return {
        "straightflush": any(cards >= {r + suit for r in run} for run in RUNS for suit in SUITS),
        "fourkind": sets[0] == 4,
        "fullhouse": free_between(sets[0] == 3 and sets[1] >= 2, sets[0] == 4 and sets[1] >= 2),
        "flush": max(Counter(card[-1] for card in cards).values()) >= 5,
        "straight": any(set(ranks) >= set(run) for run in RUNS),
        "threekind": free_between(3 in sets, 4 in sets),
        "twopair": free_between(sets.count(2) >= 2, sets[1] >= 2),
        "pair": free_between(2 in sets, sets[0] >= 2),
    }


def _cores(random: Random) -> Iterator[list[str]]:
    """The telling cards of shapes that a fair deal seldom gives, and of their near misses."""

    def mixed(ranks: list[str]) -> list[str]:
        return [rank + random.choice(SUITS) for rank in ranks]

    for low in range(13):
        run = (RANKS * 2)[low : low + 5]  # The last three wrap around.
        suit, other = random.sample(SUITS, 2)
        suited = [rank + suit for rank in run]
        gap, twice = random.randrange(5), random.choice(run[1:4])
        broken = suited[:gap] + suited[gap + 1 :]
        stray = random.choice([rank for rank in RANKS if rank not in run])
        yield mixed(run)
        yield mixed(run[:4])
        yield suited
        yield [*suited, twice + other]
        yield [*broken, stray + suit]
        yield [*broken, stray + suit, run[gap] + other]  # A straight and a flush, but apart.
        yield [*mixed([rank for rank in run if rank != twice]), twice + suit, twice + other]
    for rank in RANKS:
        for size in 2, 3, 4:
            yield [rank + suit for suit in random.sample(SUITS, size)]
    for sizes in [(2, 2), (3, 2), (2, 2, 2), (3, 3), (3, 2, 2), (4, 2), (4, 3)]:
        for first in "A", "7", "K":
            ranks = [first, *random.sample([rank for rank in RANKS if rank != first], 2)]
            yield [r + suit for r, size in zip(ranks, sizes) for suit in random.sample(SUITS, size)]
    for suit in SUITS:
        for size in 4, 5, 6, 7:
            yield [rank + suit for rank in random.sample(RANKS, size)]
    yield from [[]] * 10


def _generated(random: Random) -> Iterator[str]:
    for core in _cores(random):
        rest = [card for card in DECK if card not in core]
        for size in range(max(len(core), 5), 8):
            cards = core + random.sample(rest, size - len(core))
            yield " ".join(random.sample(cards, size))


# Smallest first, so that the first failure is the easiest to follow.
HANDS = sorted([*CHOSEN, *_generated(Random(7))], key=lambda hand: hand.count(" "))
TRUTH = {hand: holds(hand) for hand in HANDS}
