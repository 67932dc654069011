from Card import Deck, Hand

RUNS = [{low, low + 1, low + 2, low + 3, low + 4} for low in range(1, 10)]
RUNS.append({10, 11, 12, 13, 1})


class PokerHand(Hand):
    def __init__(self, label=""):
        Hand.__init__(self, label)
        self.ranks = dict.fromkeys(range(1, 14), 0)
        self.suits = [[], [], [], []]
        self.labels = []

    def has_pair(self):
        return max(self.ranks.values()) >= 2

    def has_two_pairs(self):
        return sorted(self.ranks.values())[-2] >= 2

    def has_three_kind(self):
        return max(self.ranks.values()) >= 3

    def has_four_kind(self):
        return max(self.ranks.values()) >= 4

    def has_full_house(self):
        return self.has_three_kind() and self.has_two_pairs()

    def has_flush(self):
        return max(map(len, self.suits)) >= 5

    def has_straight(self):
        held = {rank for rank in self.ranks if self.ranks[rank]}
        return any(run <= held for run in RUNS)

    def has_straight_flush(self):
        longest = set(max(self.suits, key=len))
        return any(run <= longest for run in RUNS)

    def classify(self):
        for card in self.cards:
            self.ranks[card.rank] += 1
            self.suits[card.suit].append(card.rank)
        for label, test in TESTS.items():
            if test(self):
                self.labels.append(label)


TESTS = {
    "Pair": PokerHand.has_pair,
    "Two Pairs": PokerHand.has_two_pairs,
    "Three of a Kind": PokerHand.has_three_kind,
    "Straight": PokerHand.has_straight,
    "Flush": PokerHand.has_flush,
    "Full House": PokerHand.has_full_house,
    "Four of a Kind": PokerHand.has_four_kind,
    "Straight Flush": PokerHand.has_straight_flush,
}

if __name__ == "__main__":
    hands = 8400
    totals = {label: 0 for label in TESTS}
    for n in range(hands):
        if n % 7 == 0:
            deck = Deck()
            deck.shuffle()
        hand = PokerHand()
        deck.move_cards(hand, 7)
        hand.classify()
        for label in hand.labels:
            totals[label] += 1
    print(f"Dealt {hands:,} hands.")
    for label, count in totals.items():
        if count > 0:
            print(f"{label:<16} 1 in {hands / count:,.2f}")
