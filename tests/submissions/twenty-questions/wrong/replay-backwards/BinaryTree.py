"""
Axioms:
  BinaryTree(v, l, r).getValue() == v
  BinaryTree(v, l, r).getLeft() == l
  BinaryTree(v, l, r).getRight() == r
  two trees are equal when their values, lefts and rights are equal

>>> t = BinaryTree("a", BinaryTree("b"), BinaryTree("c"))
>>> t.getValue()
'a'
>>> t.getLeft().getValue(), t.getRight().getValue()
('b', 'c')
>>> t.getLeft().getLeft() is None
True
>>> t == BinaryTree("a", BinaryTree("b"), BinaryTree("c"))
True
>>> t == BinaryTree("x", BinaryTree("b"), BinaryTree("c"))
False
>>> t == BinaryTree("a", BinaryTree("x"), BinaryTree("c"))
False
>>> t == BinaryTree("a", BinaryTree("b"), BinaryTree("x"))
False
>>> t == None
False
>>> t
BinaryTree('a', BinaryTree('b', None, None), BinaryTree('c', None, None))
"""

class BinaryTree:
    def __init__(self, value, left=None, right=None):
        self.value = value
        self.left = left
        self.right = right

    def getValue(self):
        return self.value

    def getLeft(self):
        return self.left

    def getRight(self):
        return self.right

    def __eq__(self, other):
        if not isinstance(other, BinaryTree):
            return False
        return self.value == other.value and self.left == other.left and self.right == other.right

    def __repr__(self):
        return "BinaryTree(%r, %r, %r)" % (self.value, self.left, self.right)

if __name__ == "__main__":
    import doctest
    doctest.testmod()
