"""The dataclass supplies the constructor, == and repr.

Axioms: the fields value, left and right of BinaryTree(v, l, r) are v, l and r.
It is a leaf when l and r are both None.

>>> t = BinaryTree(1, BinaryTree(2), BinaryTree(3))
>>> t.value, t.left.value, t.right.value
(1, 2, 3)
>>> t == BinaryTree(1, BinaryTree(2), BinaryTree(3)), t == BinaryTree(1, t.right, t.left)
(True, False)
>>> t.left
BinaryTree(value=2, left=None, right=None)
>>> [x.is_leaf() for x in (t, t.left, BinaryTree(0, t), BinaryTree(0, None, t))]
[False, True, False, False]
"""
from dataclasses import dataclass


@dataclass
class BinaryTree:
    value: object
    left: "BinaryTree" = None
    right: "BinaryTree" = None

    def is_leaf(self):
        return self.left is None and self.right is None
