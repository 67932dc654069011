class BinaryTree:
    """All three parts must be given. Use None for a missing subtree.

    Axioms: root_value, left_subtree and right_subtree of BinaryTree(v, l, r) are v, l and r.

    >>> BinaryTree(5, None, None).root_value()
    5
    """

    def __init__(self, root, left, right):
        self.__node = {"root": root, "left": left, "right": right}

    def root_value(self):
        return self.__node["root"]

    def left_subtree(self):
        """
        >>> BinaryTree(1, BinaryTree(2, None, None), None).left_subtree().root_value()
        2
        """
        return self.__node["left"]

    def right_subtree(self):
        """
        >>> BinaryTree(1, None, BinaryTree(3, None, None)).right_subtree().root_value()
        3
        """
        return self.__node["right"]

    def __eq__(self, other):
        """
        >>> a = BinaryTree(1, None, None)
        >>> BinaryTree(2, a, None) == BinaryTree(2, BinaryTree(1, None, None), None)
        True
        >>> BinaryTree(2, a, None) == BinaryTree(2, None, a), a == 1
        (False, False)
        """
        return isinstance(other, BinaryTree) and self.__node == other.__node

    def __repr__(self):
        """
        >>> BinaryTree(1, BinaryTree(2, None, None), None)
        <1: left <2: left None, right None>, right None>
        """
        return "<{root}: left {left}, right {right}>".format(**self.__node)


import doctest
print(doctest.testmod())
