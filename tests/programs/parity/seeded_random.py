import random
random.seed(42)
items = list(range(9))
random.shuffle(items)
print(items, random.random(), random.choices("abc", k=3), random.Random("word").gauss(0, 1))
