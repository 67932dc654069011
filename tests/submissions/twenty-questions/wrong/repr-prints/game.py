from BinaryTree import *

def said_yes(text):
    reply = input(text + " ")
    while reply != "yes" and reply != "no":
        reply = input("Please type yes or no: ")
    return reply == "yes"

def split(node, question, no, yes):
    node.setRootVal(question)
    node.insertLeft(no)
    node.insertRight(yes)

def main():
    root = BinaryTree("")
    split(root, "Is it bigger than a person?", "", "")
    small = root.getLeftChild()
    big = root.getRightChild()
    split(small, "Does it have fur?", "", "hamster")
    split(small.getLeftChild(), "Can it sting?", "turtle", "bee")
    split(big, "Does it swim in the sea?", "", "whale")
    split(big.getLeftChild(), "Does it have a long neck?", "hippo", "giraffe")
    print("Welcome to 20 questions!")
    while True:
        here = root
        while here.getLeftChild() != None:
            here = here.getRightChild() if said_yes(here.getRootVal()) else here.getLeftChild()
        guess = here.getRootVal()
        if said_yes("Are you thinking of a " + guess + "?"):
            print("Too easy.")
        else:
            print("Rats!")
            animal = input("Which animal did you pick? ")
            question = input("What yes/no question would separate it from a " + guess + "? ")
            if said_yes("And how would you answer that for a " + animal + "?"):
                split(here, question, guess, animal)
            else:
                split(here, question, animal, guess)
        if not said_yes("Another round?"):
            break
    print("Final tree:", root)

main()
