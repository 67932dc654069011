from BinaryTree import BinaryTree


def build(plan):
    if isinstance(plan, str):
        return BinaryTree(plan)
    return BinaryTree(plan[0], build(plan[1]), build(plan[2]))


def agree(text):
    return input(text + " [y/n]: ").strip().lower() in ("y", "yes")


def replace(tree, path, subtree):
    if not path:
        return subtree
    if path[0]:
        return BinaryTree(tree.data, replace(tree.left, path[1:], subtree), tree.right)
    return BinaryTree(tree.data, tree.left, replace(tree.right, path[1:], subtree))


def game():
    tree = build(("Does it lay eggs?",
                  ("Can it fly?", "pigeon", ("Does it have scales?", "lizard", "penguin")),
                  ("Does it eat meat?", "wolf", ("Does it give wool?", "sheep", "horse"))))
    while agree("Do you want to play a round?"):
        node, path = tree, []
        while node.left:
            path.append(agree(node.data))
            node = node.left if path[-1] else node.right
        if agree(f"My guess is: {node.data}. Am I right?"):
            print("Hooray!")
            continue
        name = input("Oh no. What is the animal called? ")
        question = input(f"What could I ask to tell it from a {node.data}? ")
        sides = (name, node.data) if agree(f"For a {name}, is that true?") else (node.data, name)
        tree = replace(tree, path, build((question, *sides)))
    print("Goodbye. The tree is now")
    print(tree)


if __name__ == "__main__":
    game()
