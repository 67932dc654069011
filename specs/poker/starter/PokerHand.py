"""Classify poker hands, and estimate how often each class turns up in seven cards.

Card.py is provided. Suits run from 0 to 3, and ranks from 1 (the ace) to 13 (the king).
"""

from Card import Hand


class PokerHand(Hand):
    """A hand of five to seven cards. Each has_ method returns True or False."""

    def has_pair(self):
        """Two cards of one rank."""

    def has_twopair(self):
        """Pairs of two different ranks."""

    def has_threekind(self):
        """Three cards of one rank."""

    def has_straight(self):
        """Five ranks in a row. An ace is high or low, but a run does not wrap around."""

    def has_flush(self):
        """Five cards of one suit."""

    def has_fullhouse(self):
        """Three cards of one rank and two of another."""

    def has_fourkind(self):
        """Four cards of one rank."""

    def has_straightflush(self):
        """A straight within a single suit."""

    def classify(self):
        """Set self.labels to all the hand's classes, or self.label to its best one.

        From the best down: straightflush, fourkind, fullhouse, flush, straight, threekind,
        twopair, pair, highcard.
        """


def main():
    """Deal many seven-card hands, and print a table in under a minute. Card.py has a Deck.

    Say how many hands were dealt, then give each class a line, like this:

        700000 hands dealt:
        straightflush happens one time in 3571.43
    """


if __name__ == "__main__":
    main()
