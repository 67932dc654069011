from itertools import groupby

from Card import Deck, Hand

CLASSES = "straightflush fourkind fullhouse flush straight threekind twopair pair highcard".split()


def lengths(items):
    return sorted([len(list(group)) for _, group in groupby(sorted(items))], reverse=True)


def longest_run(cards):
    values = sorted({value for card in cards for value in card.values()})
    # value minus position stays the same along a run
    return max(lengths(value - i for i, value in enumerate(values)), default=0)


class PokerHand(Hand):
    def sets(self):
        return lengths(card.rank for card in self.cards)

    def has_highcard(self):
        return self.cards != []

    def has_pair(self):
        return self.sets()[0] >= 2

    def has_twopair(self):
        return self.sets()[1] >= 2

    def has_threekind(self):
        return self.sets()[0] >= 3

    def has_fourkind(self):
        return self.sets()[0] >= 4

    def has_fullhouse(self):
        return self.has_threekind() and self.has_twopair()

    def has_flush(self):
        return lengths(card.suit for card in self.cards)[0] >= 5

    def has_straight(self):
        return longest_run(self.cards) >= 5

    def has_straightflush(self):
        if not self.has_flush():
            return False
        return max(longest_run(c for c in self.cards if c.suit == s) for s in range(4)) >= 5

    def classify(self):
        for name in CLASSES:
            if getattr(self, "has_" + name)():
                self.labels = [name]
                break


def main():
    counts = dict.fromkeys(CLASSES, 0)
    for _ in range(1200):
        deck = Deck()
        deck.shuffle()
        for hand in deck.deal(PokerHand, 7, 7):
            hand.classify()
            counts[hand.labels[0]] += 1
    print("Out of", sum(counts.values()), "hands:")
    for name in CLASSES:
        print(name.ljust(15), counts[name], "times")


if __name__ == "__main__":
    main()
