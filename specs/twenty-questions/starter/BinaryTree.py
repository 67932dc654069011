"""Binary trees.

Write here an axiom for each operation, and below them your test suite, as doctests.
Run the tests with: python3 -m doctest BinaryTree.py
"""


class BinaryTree:
    """A value with a left and a right subtree.

    Add accessors for the value and for each subtree. Their names are yours to choose.
    """

    def __init__(self, value, left=None, right=None):
        """Build a tree from its root value and its subtrees."""

    def __eq__(self, other):
        """Say whether other is a tree with the same shape and the same values."""

    def __repr__(self):
        """Return a string that shows the whole tree."""
