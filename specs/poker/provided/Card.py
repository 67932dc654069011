"""Playing cards, a deck of them, and a hand."""

import random
from functools import total_ordering


@total_ordering
class Card:
    """One card: a suit from 0 to 3 and a rank from 1 (the ace) to 13 (the king)."""

    suit_names = ("Clubs", "Diamonds", "Hearts", "Spades")
    # The first entry is a filler, so that a rank is its own index.
    rank_names = ("", "Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King")

    def __init__(self, suit: int = 0, rank: int = 2) -> None:
        self.suit = suit
        self.rank = rank

    def __repr__(self) -> str:
        return f"Card({self.suit}, {self.rank})"

    def __str__(self) -> str:
        return f"{self.rank_names[self.rank]} of {self.suit_names[self.suit]}"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return (self.suit, self.rank) == (other.suit, other.rank)

    def __lt__(self, other: "Card") -> bool:
        return (self.suit, self.rank) < (other.suit, other.rank)

    def __hash__(self) -> int:
        return hash((self.suit, self.rank))


class Deck:
    """A pile of cards, which starts as all 52 in order. Its top is the end of `cards`."""

    def __init__(self) -> None:
        self.cards = [Card(suit, rank) for suit in range(4) for rank in range(1, 14)]

    def __str__(self) -> str:
        return "\n".join(str(card) for card in self.cards)

    def add_card(self, card: Card) -> None:
        """Put a card on top."""
        self.cards.append(card)

    def remove_card(self, card: Card) -> None:
        """Take out the given card, or raise ValueError if it is not here."""
        self.cards.remove(card)

    def pop_card(self, i: int = -1) -> Card:
        """Take out and return the card at position i, by default the top one."""
        return self.cards.pop(i)

    def shuffle(self) -> None:
        """Put the cards in a random order."""
        random.shuffle(self.cards)

    def sort(self) -> None:
        """Order the cards by suit, then by rank."""
        self.cards.sort()

    def move_cards(self, hand: "Deck", num: int) -> None:
        """Deal num cards from the top into hand."""
        for _ in range(num):
            hand.add_card(self.pop_card())


class Hand(Deck):
    """A pile that starts empty and can carry a label."""

    def __init__(self, label: str = "") -> None:
        self.cards = []
        self.label = label
