from BinaryTree import BinaryTree

def leaf(animal):
    return BinaryTree(animal, None, None)

def ask(question):
    return input("%s (yes/no) " % question) == "yes"

def walk(tree):
    text, no, yes = tree.root_value(), tree.left_subtree(), tree.right_subtree()
    if no is not None:
        if ask(text):
            yes = walk(yes)
        else:
            no = walk(no)
        return BinaryTree(text, no, yes)
    if ask("Is it a %s?" % text):
        print("Knew it.")
        return leaf(True)
    other = leaf(input("rats, I missed. The animal was: "))
    question = input("A question to distinguish the two: ")
    if ask("What would the answer be for a %s?" % text):
        return BinaryTree(question, other, tree)
    return BinaryTree(question, tree, other)

def game():
    tree = leaf("worm")
    for question, animal in [("Does it spin webs?", "spider"), ("Does it hop?", "kangaroo"),
                             ("Does it have a mane?", "lion"), ("Does it say moo?", "cow"),
                             ("Does it eat bamboo?", "panda")]:
        tree = BinaryTree(question, tree, leaf(animal))
    done = False
    while not done:
        tree = walk(tree)
        done = not ask("Keep playing?")
    print(repr(tree))

game()
