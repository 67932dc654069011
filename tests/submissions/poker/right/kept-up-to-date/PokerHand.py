from Card import Deck, Hand


class PokerHand(Hand):
    """Invariant: grid[suit][rank] is 1 for each card held, and column 14 copies the aces."""

    def __init__(self, label=""):
        super().__init__(label)
        self.grid = [[0] * 15 for suit in range(4)]
        self.totals = [0] * 15

    def add_card(self, card):
        super().add_card(card)
        for column in (1, 14) if card.rank == 1 else (card.rank,):
            self.grid[card.suit][column] = 1
            self.totals[column] += 1

    def has_pair(self):
        return 2 in self.totals

    def has_twopair(self):
        return sum(n >= 2 for n in self.totals[:14]) >= 2

    def has_trips(self):
        return max(self.totals) >= 3

    def has_quads(self):
        return max(self.totals) == 4

    def has_fullhouse(self):
        return self.has_trips() and self.has_twopair()

    def has_flush(self):
        return any(sum(row[:14]) >= 5 for row in self.grid)

    def has_straight(self):
        return any(all(self.totals[i:i + 5]) for i in range(1, 11))

    def has_straightflush(self):
        return any(all(row[i:i + 5]) for row in self.grid for i in range(1, 11))

    def classify(self):
        self.label = "nothing"
        for label, found in [
            ("one pair", self.has_pair()),
            ("two pair", self.has_twopair()),
            ("trips", self.has_trips()),
            ("straight", self.has_straight()),
            ("flush", self.has_flush()),
            ("full house", self.has_fullhouse()),
            ("quads", self.has_quads()),
            ("straight flush", self.has_straightflush()),
        ]:
            if found:
                self.label = label


def deal_one():
    deck = Deck()
    deck.shuffle()
    hand = PokerHand()
    deck.move_cards(hand, 7)
    hand.classify()
    return hand.label


if __name__ == "__main__":
    labels = [deal_one() for _ in range(7000)]
    print(len(labels), "hands dealt:")
    for label in sorted(set(labels), key=labels.count):
        n = labels.count(label)
        print(f"{label} came up {n} times, or one time in {len(labels) / n:.2f}")
