"""Immutable binary trees. None stands for a missing subtree.

Axioms, for all values v and w and all subtrees l, r, m and s:

    BinaryTree(v)                    == BinaryTree(v, None, None)
    BinaryTree(v, l, r).get_value()  == v
    BinaryTree(v, l, r).get_left()   == l
    BinaryTree(v, l, r).get_right()  == r
    BinaryTree(v, l, r).is_leaf()    == (l is None and r is None)
    (BinaryTree(v, l, r) == BinaryTree(w, m, s)) == (v == w and l == m and r == s)
    eval(repr(t)) == t, for every tree t whose values also have that property

The accessors give back what the constructor was given:

>>> tree = BinaryTree(1, BinaryTree(2), BinaryTree(3))
>>> tree.get_value(), tree.get_left().get_value(), tree.get_right().get_value()
(1, 2, 3)
>>> BinaryTree(1).get_left(), BinaryTree(1).get_right()
(None, None)

A leaf has no subtree on either side:

>>> left_only = BinaryTree(1, BinaryTree(2))
>>> right_only = BinaryTree(1, None, BinaryTree(2))
>>> [t.is_leaf() for t in (BinaryTree(1), left_only, right_only, tree)]
[True, False, False, False]

Equal trees agree in the root and on both sides:

>>> tree == BinaryTree(1, BinaryTree(2), BinaryTree(3))
True
>>> tree == BinaryTree(9, BinaryTree(2), BinaryTree(3))
False
>>> tree == BinaryTree(1, BinaryTree(9), BinaryTree(3))
False
>>> tree == BinaryTree(1, BinaryTree(2), BinaryTree(9))
False
>>> left_only == right_only, left_only == BinaryTree(1), BinaryTree(1) == 1
(False, False, False)

A tree is shown as the call that builds it:

>>> BinaryTree("cat")
BinaryTree('cat')
>>> tree
BinaryTree(1, BinaryTree(2), BinaryTree(3))
>>> right_only
BinaryTree(1, None, BinaryTree(2))
>>> eval(repr(left_only)) == left_only
True
"""

from __future__ import annotations


class BinaryTree:
    """A value with up to two subtrees."""

    def __init__(
        self, value: object, left: BinaryTree | None = None, right: BinaryTree | None = None
    ) -> None:
        self._value = value
        self._left = left
        self._right = right

    def get_value(self) -> object:
        """Return the value at the root."""
        return self._value

    def get_left(self) -> BinaryTree | None:
        """Return the left subtree."""
        return self._left

    def get_right(self) -> BinaryTree | None:
        """Return the right subtree."""
        return self._right

    def is_leaf(self) -> bool:
        """Say whether both subtrees are missing."""
        return self._left is None and self._right is None

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, BinaryTree)
            and self._value == other._value
            and self._left == other._left
            and self._right == other._right
        )

    def __repr__(self) -> str:
        if self.is_leaf():
            return f"BinaryTree({self._value!r})"
        return f"BinaryTree({self._value!r}, {self._left!r}, {self._right!r})"
