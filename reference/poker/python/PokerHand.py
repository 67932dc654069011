"""Classify poker hands, and estimate how often each class turns up in seven cards."""

from collections import Counter

from Card import Card, Deck, Hand

LABELS = (
    "straightflush",
    "fourkind",
    "fullhouse",
    "flush",
    "straight",
    "threekind",
    "twopair",
    "pair",
    "highcard",
)
ACE, HIGH_ACE = 1, 14
RUN_LENGTH = 5
FLUSH_SIZE = 5
HAND_SIZE = 7
HANDS_PER_DECK = 7
DECKS = 7_000


def holds_run(cards: list[Card]) -> bool:
    """Say whether five ranks follow each other, with an ace at either end."""
    ranks = {card.rank for card in cards}
    if ACE in ranks:
        ranks.add(HIGH_ACE)
    ordered = sorted(ranks)
    # With no repeats, five ranks are consecutive exactly when the outer two differ by four.
    span = RUN_LENGTH - 1
    return any(high - low == span for low, high in zip(ordered, ordered[span:]))


class PokerHand(Hand):
    """A hand that knows its classes. Larger sets hold smaller ones, so three alike is a pair."""

    def __init__(self, label: str = "") -> None:
        super().__init__(label)
        self.labels: list[str] = []

    def _count_sets(self, size: int) -> int:
        """Count the ranks of which the hand has at least size cards."""
        ranks = [card.rank for card in self.cards]
        return len({rank for rank in ranks if ranks.count(rank) >= size})

    def _flush_suits(self) -> list[int]:
        """List the suits of which the hand has five cards or more."""
        suits = [card.suit for card in self.cards]
        return [suit for suit in range(4) if suits.count(suit) >= FLUSH_SIZE]

    def has_highcard(self) -> bool:
        """Any card at all."""
        return bool(self.cards)

    def has_pair(self) -> bool:
        """Two cards of one rank."""
        return self._count_sets(2) >= 1

    def has_twopair(self) -> bool:
        """Pairs of two different ranks."""
        return self._count_sets(2) >= 2

    def has_threekind(self) -> bool:
        """Three cards of one rank."""
        return self._count_sets(3) >= 1

    def has_straight(self) -> bool:
        """Five ranks in a row. An ace is high or low, but a run does not wrap around."""
        return holds_run(self.cards)

    def has_flush(self) -> bool:
        """Five cards of one suit."""
        return bool(self._flush_suits())

    def has_fullhouse(self) -> bool:
        """Three cards of one rank and two of another."""
        return self.has_threekind() and self.has_twopair()

    def has_fourkind(self) -> bool:
        """Four cards of one rank."""
        return self._count_sets(4) >= 1

    def has_straightflush(self) -> bool:
        """A straight within a single suit."""
        return any(
            holds_run([card for card in self.cards if card.suit == suit])
            for suit in self._flush_suits()
        )

    def classify(self) -> None:
        """Set labels to every class that the hand has, best first."""
        self.labels = [label for label in LABELS if getattr(self, f"has_{label}")()]


def count_labels(decks: int) -> Counter[str]:
    """Deal out that many shuffled decks, and count the hands that earn each label."""
    counts: Counter[str] = Counter()
    for _ in range(decks):
        deck = Deck()
        deck.shuffle()
        for _ in range(HANDS_PER_DECK):
            hand = PokerHand()
            deck.move_cards(hand, HAND_SIZE)
            hand.classify()
            counts.update(hand.labels)
    return counts


def main() -> None:
    """Print how rare each label turned out to be."""
    counts = count_labels(DECKS)
    hands = DECKS * HANDS_PER_DECK
    print(f"{hands} hands dealt:")
    for label in LABELS:
        if counts[label]:
            print(f"{label} happens one time in {hands / counts[label]:.2f}")


if __name__ == "__main__":
    main()
