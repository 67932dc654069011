"""Twenty questions: the program guesses the player's animal."""

from BinaryTree import BinaryTree


def game():
    """Play rounds until the player stops, then print the tree.

    Start from a BinaryTree with questions in its inner nodes and six or more animals in its
    leaves. After a wrong guess, ask for the animal and for a question that sets it apart,
    and use both in later rounds.
    """


if __name__ == "__main__":
    game()
