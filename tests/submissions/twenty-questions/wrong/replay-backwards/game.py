from BinaryTree import BinaryTree as T

def play(node):
    while node.getLeft() is not None:
        if input(node.getValue() + " (y/n) ") == "y":
            node = node.getLeft()
        else:
            node = node.getRight()
    old = node.getValue()
    if input("Is it a " + old + "? (y/n) ") == "y":
        print("I win!")
        return
    new = input("I give up. What was it? ")
    question = input("Give me a question that is true for a " + new + " but not a " + old + ": ")
    node.value = question
    node.left = T(new)
    node.right = T(old)

def game():
    tree = T("Is it a mammal?",
             T("Is it a pet?", T("Does it bark?", T("dog"), T("cat")), T("moose")),
             T("Does it have feathers?", T("duck"), T("Does it have legs?", T("frog"), T("snake"))))
    again = ""
    while again != "y":
        print("Think of an animal.")
        play(tree)
        again = input("Play again? (y/n) ")
    print(tree)

if __name__ == "__main__":
    game()
