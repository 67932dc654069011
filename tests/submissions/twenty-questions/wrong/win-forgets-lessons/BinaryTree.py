"""
A tree is kept as a list [value, left, right], and the empty tree as [].

Axioms, with T for BinaryTree:
  T().empty() is True, and T(v, l, r).empty() is False
  T(v) == T(v, T(), T())
  T(v, l, r).root() == v, T(v, l, r).left() == l, T(v, l, r).right() == r

>>> T = BinaryTree
>>> t = T(1, T(2), T(3))
>>> t.root(), t.left(), t.right()
(1, BinaryTree[2, [], []], BinaryTree[3, [], []])
>>> T().empty(), t.empty(), T(1).left().empty()
(True, False, True)
>>> t == T(1, T(2), T(3)), T(1) == T(1, T(), T())
(True, True)
>>> t == T(1, T(3), T(2)), t == T(0, T(2), T(3)), t == "tree"
(False, False, False)
"""

def wrap(rep):
    tree = BinaryTree()
    tree.rep = rep
    return tree

class BinaryTree:
    def __init__(self, value=None, left=None, right=None):
        self.rep = []
        if value is not None:
            self.rep = [value, left.rep if left else [], right.rep if right else []]

    def empty(self):
        return self.rep == []

    def root(self):
        return self.rep[0]

    def left(self):
        return wrap(self.rep[1])

    def right(self):
        return wrap(self.rep[2])

    def __eq__(self, other):
        return type(other) is BinaryTree and self.rep == other.rep

    def __repr__(self):
        return "BinaryTree" + str(self.rep)
