import sys
from BinaryTree import BinaryTree

START = ["Does it have four legs?", "Does it have horns?", "bull", "Does it purr?", "kitten",
         "donkey", "Does it live underwater?", "Does it have tentacles?", "squid", "trout", "hen"]

def fill(node, words):
    """Reads the list in preorder. Questions end in a question mark."""
    node.setRootVal(next(words))
    if node.getRootVal().endswith("?"):
        node.insertLeft(None)
        node.insertRight(None)
        fill(node.getLeftChild(), words)
        fill(node.getRightChild(), words)
    return node

def check(prompt):
    while True:
        word = input(prompt + " (y or n) ").lower()
        if word in ["y", "n"]:
            return word == "y"

def game(tree):
    node = tree
    while node.getRightChild():
        node = node.getLeftChild() if check(node.getRootVal()) else node.getRightChild()
    if check("Is it a " + node.getRootVal() + "?"):
        print("Yay")
    else:
        node.insertRight(node.getRootVal())
        node.insertLeft(input("Darn. What animal is it? "))
        node.setRootVal(input("Type a question that gets a yes for your animal: "))
        print("Updated:", tree)
    if check("Do you want to quit?"):
        print(tree)
        sys.exit()
    game(tree)

if __name__ == "__main__":
    game(fill(BinaryTree(None), iter(START)))
