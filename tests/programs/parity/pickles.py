import pickle
class Pet:
    def __init__(self, name): self.name = name
with open("out.txt", "wb") as file:
    pickle.dump([Pet("Rex"), print, input.__name__], file, 0)
print(pickle.load(open("out.txt", "rb"))[0].name)
