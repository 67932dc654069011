import Card


class PokerHand(Card.Hand):
    order = ["strflush", "four", "fullhouse", "flush", "straight", "three", "twopair", "pair"]

    def prepare(self):
        """Must run before any of the has_ methods."""
        self.by_suit = {}
        self.by_rank = {}
        for card in self.cards:
            self.by_suit.setdefault(card.suit, []).append(card.rank)
            self.by_rank[card.rank] = self.by_rank.get(card.rank, 0) + 1
        self.most, self.next_most = sorted(self.by_rank.values())[::-1][:2]

    def in_sequence(self, ranks):
        marks = ""
        for rank in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 1]:
            marks += "x" if rank in ranks else "."
        return "xxxxx" in marks

    def has_pair(self):
        return self.most > 1

    def has_twopair(self):
        return self.next_most > 1

    def has_three(self):
        return self.most > 2

    def has_four(self):
        return self.most > 3

    def has_fullhouse(self):
        return self.most > 2 and self.next_most > 1

    def has_straight(self):
        return self.in_sequence(self.by_rank)

    def has_flush(self):
        return any(len(ranks) > 4 for ranks in self.by_suit.values())

    def has_strflush(self):
        return any(self.in_sequence(ranks) for ranks in self.by_suit.values())

    def classify(self):
        self.prepare()
        self.labels = []
        for name in self.order:
            if getattr(self, "has_" + name)():
                self.labels.append(name)


def main():
    found = []
    for i in range(300):
        if i % 100 == 0:
            print(i)
        deck = Card.Deck()
        deck.shuffle()
        for hand in [PokerHand() for _ in range(7)]:
            deck.move_cards(hand, 7)
            hand.classify()
            found += hand.labels
    print("2100 hands dealt:")
    for name in PokerHand.order:
        if name in found:
            print(name, "happens one time in", round(2100 / found.count(name), 2))


main()
