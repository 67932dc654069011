from BinaryTree import BinaryTree

def yes(prompt):
    return input(prompt + " ").lower().startswith("y")

def pair(question, a, b):
    return BinaryTree(question, BinaryTree(a), BinaryTree(b))

def guess(t):
    if not t.left().empty():
        if yes(t.root()):
            return BinaryTree(t.root(), guess(t.left()), t.right())
        return BinaryTree(t.root(), t.left(), guess(t.right()))
    if yes(f"Would it be {t.root()}?"):
        print("Cheers!")
        return t
    drink = input("You beat me. Name your drink: ")
    question = input(f"Finish with a question where {drink} is a yes and {t.root()} is a no: ")
    return pair(question, drink, t.root())

def game():
    hot = BinaryTree("Is it made from beans?", pair("Is it bitter?", "coffee", "cocoa"),
                     BinaryTree("tea"))
    cold = BinaryTree("Is it fizzy?", BinaryTree("cola"), pair("Is it white?", "milk", "juice"))
    menu = BinaryTree("Is it served hot?", hot, cold)
    print("Pick a drink and keep it secret.")
    known = guess(menu)
    while yes("One more?"):
        learned = guess(known)
        known = menu if learned == known else learned
    print(known)

if __name__ == "__main__":
    game()
