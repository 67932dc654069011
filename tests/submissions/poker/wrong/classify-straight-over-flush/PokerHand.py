"""Poker odds by simulation. Each suit is kept as a bit mask of its ranks."""
from Card import Deck, Hand

RANKING = ("straight_flush", "four_of_a_kind", "full_house", "straight", "flush",
           "three_of_a_kind", "two_pair", "pair", "high_card")


def has_run(mask):
    mask |= (mask & 2) << 13  # the ace again, above the king
    return mask & mask >> 1 & mask >> 2 & mask >> 3 & mask >> 4 != 0


class PokerHand(Hand):
    def masks(self):
        masks = [0, 0, 0, 0]
        for card in self.cards:
            masks[card.suit] |= 1 << card.rank
        return masks

    def shape(self):
        ranks = [card.rank for card in self.cards]
        return sorted((ranks.count(rank) for rank in set(ranks)), reverse=True)

    def has_high_card(self):
        return True

    def has_pair(self):
        return len(self.shape()) < len(self.cards)

    def has_two_pair(self):
        return self.shape()[1] >= 2

    def has_three_of_a_kind(self):
        return self.shape()[0] >= 3

    def has_four_of_a_kind(self):
        return 4 in self.shape()

    def has_full_house(self):
        first, second = self.shape()[:2]
        return first >= 3 and second >= 2

    def has_flush(self):
        return any(bin(mask).count("1") >= 5 for mask in self.masks())

    def has_straight(self):
        clubs, diamonds, hearts, spades = self.masks()
        return has_run(clubs | diamonds | hearts | spades)

    def has_straight_flush(self):
        return any(map(has_run, self.masks()))

    def classify(self):
        return next(name for name in RANKING if getattr(self, f"has_{name}")())


def simulate(decks):
    for _ in range(decks):
        deck = Deck()
        deck.shuffle()
        for _ in range(7):
            hand = PokerHand()
            deck.move_cards(hand, 7)
            yield hand.classify()


if __name__ == "__main__":
    results = list(simulate(2000))
    print("Number of hands:", len(results))
    for name in RANKING:
        print(f"{name}: {results.count(name) / len(results):.3%}")
