"""Twenty questions: the program guesses your animal, and learns those that it misses.

Inner nodes hold questions and leaves hold animals. Yes leads left, and no leads right.
"""

from BinaryTree import BinaryTree


def ask_yes_no(question: str) -> bool:
    """Ask until the answer is yes or no, and say whether it was yes."""
    while True:
        answer = input(f"{question} (y/n) ").strip().lower()
        if answer in ("y", "yes", "n", "no"):
            return answer.startswith("y")
        print("Please answer y or n.")


def ask_text(question: str) -> str:
    """Ask until the answer is not blank, and return it."""
    while True:
        if answer := input(f"{question} ").strip():
            return answer


def learn(leaf: BinaryTree) -> BinaryTree:
    """Return a question that tells the player's animal from the one in leaf."""
    print("Rats, I didn't get it.")
    animal = ask_text("What was your animal?")
    question = ask_text(f"Type a question that tells {animal} from {leaf.get_value()}:")
    if ask_yes_no(f"What is the answer for {animal}?"):
        return BinaryTree(question, BinaryTree(animal), leaf)
    return BinaryTree(question, leaf, BinaryTree(animal))


def play_round(tree: BinaryTree) -> BinaryTree:
    """Play from this node down, and return the tree with whatever was learned."""
    text, yes, no = str(tree.get_value()), tree.get_left(), tree.get_right()
    if yes is None or no is None:
        if not ask_yes_no(f"Is it a {text}?"):
            return learn(tree)
        print("I got it!")
        return tree
    if ask_yes_no(text):
        return BinaryTree(text, play_round(yes), no)
    return BinaryTree(text, yes, play_round(no))


def main() -> None:
    """Play until the player has had enough, then print the tree."""
    tree = BinaryTree(
        "Does it live in water?",
        BinaryTree(
            "Does it breathe air?",
            BinaryTree("dolphin"),
            BinaryTree("Does it have claws?", BinaryTree("crab"), BinaryTree("salmon")),
        ),
        BinaryTree(
            "Can it fly?",
            BinaryTree("sparrow"),
            BinaryTree("Does it have stripes?", BinaryTree("zebra"), BinaryTree("rabbit")),
        ),
    )
    while True:
        print("Think of an animal, and I will try to guess it.")
        tree = play_round(tree)
        if not ask_yes_no("Play again?"):
            break
    print("This is what I know now:")
    print(tree)


if __name__ == "__main__":
    main()
