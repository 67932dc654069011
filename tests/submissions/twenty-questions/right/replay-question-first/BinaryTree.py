"""Read-only trees.

Axioms: if t = BinaryTree(d, l, r) then t.data == d, t.left == l and t.right == r.
Two trees are equal when those three parts are.

>>> leaf = BinaryTree("x")
>>> tree = BinaryTree("top", leaf, BinaryTree("y"))
>>> tree.data, tree.left is leaf, tree.right.data, leaf.right
('top', True, 'y', None)
>>> tree == BinaryTree("top", BinaryTree("x"), BinaryTree("y"))
True
>>> tree == BinaryTree("top", leaf, leaf), leaf == BinaryTree("y"), leaf == "x"
(False, False, False)
>>> tree
((. x .) top (. y .))
"""


class BinaryTree:
    def __init__(self, data, left=None, right=None):
        self._parts = (data, left, right)

    @property
    def data(self):
        return self._parts[0]

    @property
    def left(self):
        return self._parts[1]

    @property
    def right(self):
        return self._parts[2]

    def __eq__(self, other):
        return isinstance(other, BinaryTree) and self._parts == other._parts

    def __repr__(self):
        return f"({self.left or '.'} {self.data} {self.right or '.'})"
