import random


class Card:
    def __init__(self, suit=0, rank=2):
        self.suit = suit
        self.rank = rank

    def __str__(self):
        return "-A23456789TJQK"[self.rank] + "cdhs"[self.suit]

    def __eq__(self, other):
        return self.suit == other.suit and self.rank == other.rank

    def values(self):
        """An ace can stand in two places."""
        return [1, 14] if self.rank == 1 else [self.rank]


class Deck:
    def __init__(self):
        self.cards = [Card(n // 13, n % 13 + 1) for n in range(52)]

    def add_card(self, card):
        self.cards.append(card)

    def remove_card(self, card):
        self.cards.remove(card)

    def pop_card(self):
        return self.cards.pop()

    def shuffle(self):
        random.shuffle(self.cards)

    def sort(self):
        self.cards.sort(key=lambda card: (card.suit, card.rank))

    def move_cards(self, hand, num):
        while num > 0:
            hand.add_card(self.pop_card())
            num -= 1

    def deal(self, kind, hands, size):
        dealt = [kind() for _ in range(hands)]
        for hand in dealt:
            self.move_cards(hand, size)
        return dealt


class Hand(Deck):
    def __init__(self, label=""):
        self.label = label
        self.cards = []
