from Card import Deck, Hand


class PokerHand(Hand):
    def sizes(self):
        ranks = [card.rank for card in self.cards]
        return [ranks.count(rank) for rank in set(ranks)]

    # I decided that a pair means exactly two
    def has_pair(self):
        return 2 in self.sizes()

    def has_twopair(self):
        return self.sizes().count(2) >= 2

    def has_threekind(self):
        return 3 in self.sizes() or 4 in self.sizes()

    def has_fourkind(self):
        return 4 in self.sizes()

    def has_fullhouse(self):
        big = [size for size in self.sizes() if size > 1]
        return len(big) > 1 and max(big) > 2

    def has_flush(self):
        suits = [card.suit for card in self.cards]
        return any(suits.count(suit) >= 5 for suit in suits)

    def has_straight(self, suit=None):
        ranks = {card.rank for card in self.cards if suit in (None, card.suit)}
        if ranks >= {1, 10, 11, 12, 13}:
            return True
        return any(ranks >= set(range(low, low + 5)) for low in ranks)

    def has_straightflush(self):
        return self.has_flush() and any(self.has_straight(suit) for suit in range(4))

    def classify(self):
        answers = {
            "straightflush": self.has_straightflush(),
            "fourkind": self.has_fourkind(),
            "fullhouse": self.has_fullhouse(),
            "flush": self.has_flush(),
            "straight": self.has_straight(),
            "threekind": self.has_threekind(),
            "twopair": self.has_twopair(),
            "pair": self.has_pair(),
            "highcard": True,
        }
        return [label for label in answers if answers[label]]


if __name__ == "__main__":
    times = {}
    for i in range(1000):
        deck = Deck()
        deck.shuffle()
        for j in range(7):
            hand = PokerHand()
            deck.move_cards(hand, 7)
            for label in hand.classify():
                times[label] = times.get(label, 0) + 1

    print("7000 hands dealt:")
    for label in sorted(times, key=times.get):
        print("{} happens one time in {:.2f}".format(label, 7000 / times[label]))
