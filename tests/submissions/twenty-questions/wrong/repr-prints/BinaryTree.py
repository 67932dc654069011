"""
Nodes and references, with the method names from section 6.4.2 of the textbook.

Axioms:
  BinaryTree(v).getRootVal() == v, and both children of BinaryTree(v) are None
  after t.setRootVal(v), t.getRootVal() == v
  after t.insertLeft(v), the left child holds v and the old left child is its left child
  insertRight is the mirror image of insertLeft

>>> def make(a, b, c):
...     t = BinaryTree(a)
...     t.insertLeft(b)
...     t.insertRight(c)
...     return t
>>> t = make(1, 2, 3)
>>> t.getRootVal(), t.getLeftChild().getRootVal(), t.getRightChild().getRootVal()
(1, 2, 3)
>>> [t == other for other in (make(1, 2, 3), make(0, 2, 3), make(1, 0, 3), make(1, 2, 0), None)]
[True, False, False, False, False]
>>> t.insertLeft(4)
>>> t.insertRight(5)
>>> t.setRootVal(6)
>>> t
[6, [4, [2, None, None], None], [5, None, [3, None, None]]]
"""

class BinaryTree:
    def __init__(self, rootObj):
        self.key = rootObj
        self.leftChild = None
        self.rightChild = None

    def insertLeft(self, value):
        node = BinaryTree(value)
        node.leftChild = self.leftChild
        self.leftChild = node

    def insertRight(self, value):
        node = BinaryTree(value)
        node.rightChild = self.rightChild
        self.rightChild = node

    def getLeftChild(self):
        return self.leftChild

    def getRightChild(self):
        return self.rightChild

    def getRootVal(self):
        return self.key

    def setRootVal(self, value):
        self.key = value

    def __eq__(self, other):
        return (isinstance(other, BinaryTree) and self.key == other.key
                and self.leftChild == other.leftChild and self.rightChild == other.rightChild)

    def __repr__(self):
        print([self.key, self.leftChild, self.rightChild])
