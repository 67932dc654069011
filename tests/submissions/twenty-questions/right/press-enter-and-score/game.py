import BinaryTree as bt

farm = bt.BinaryTree("Does it have a curly tail?", bt.BinaryTree("goat"), bt.BinaryTree("pig"))
wild = bt.BinaryTree("Does it sleep all winter?", bt.BinaryTree("fox"), bt.BinaryTree("bear"))
birds = bt.BinaryTree("Is it pink?", bt.BinaryTree("crow"), bt.BinaryTree("flamingo"))
tree = bt.BinaryTree("Is it a bird?", bt.BinaryTree("Does it live on a farm?", wild, farm), birds)

rounds = 0
wins = 0
while True:
    rounds += 1
    print("--- Round", rounds, "---")
    input("Think of an animal, then press Enter.")
    parent = None
    node = tree
    while node.get_left() or node.get_right():
        parent = node
        went_right = input(node.get_root() + " ")[:1] in ("y", "Y")
        node = node.get_right() if went_right else node.get_left()
    if input("I think it is a " + node.get_root() + ". Correct? ")[:1] in ("y", "Y"):
        wins += 1
    else:
        fresh = bt.BinaryTree(input("So what was it? "))
        question = input("Enter a question that I should answer yes for it: ")
        if went_right:
            parent.right = bt.BinaryTree(question, node, fresh)
        else:
            parent.left = bt.BinaryTree(question, node, fresh)
    print("I have won", wins, "of", rounds)
    if input("Go again? ")[:1] not in ("y", "Y"):
        break
print(tree)
