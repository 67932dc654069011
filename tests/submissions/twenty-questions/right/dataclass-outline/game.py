from BinaryTree import BinaryTree


class Game:
    def __init__(self):
        level = [BinaryTree(name) for name in
                 ["owl", "parrot", "moth", "wasp", "shark", "otter", "camel", "mouse"]]
        for questions in (["Does it hunt at night?", "Is it drawn to lamps?",
                           "Does it have gills?", "Does it have a hump?"],
                          ["Does it have a beak?", "Is it a good swimmer?"],
                          ["Does it have wings?"]):
            level = [BinaryTree(q, level[2 * i], level[2 * i + 1]) for i, q in enumerate(questions)]
        self.tree = level[0]

    def read(self, text):
        print(text)
        return input("> ").strip()

    def confirm(self, text):
        answer = self.read(text).upper()
        if answer in ("Y", "N"):
            return answer == "Y"
        print("Just Y or N, please.")
        return self.confirm(text)

    def visit(self, node):
        if not node.is_leaf():
            self.visit(node.left if self.confirm(node.value) else node.right)
        elif self.confirm(f"Is your animal the {node.value}?"):
            print("Guessed it.")
        else:
            node.right = BinaryTree(node.value)
            node.left = BinaryTree(self.read("I don't know it then. What is it?"))
            node.value = self.read("Write a question whose answer is yes only for your animal.")
            print("Thanks, I will remember that.")

    def show(self, node, depth=0):
        if node is not None:
            print("    " * depth + node.value)
            self.show(node.left, depth + 1)
            self.show(node.right, depth + 1)

    def run(self):
        self.visit(self.tree)
        while self.confirm("Shall we play again?"):
            self.visit(self.tree)
        self.show(self.tree)


if __name__ == "__main__":
    Game().run()
