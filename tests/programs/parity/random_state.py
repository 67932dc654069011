import copy, pickle, random
generator = random.Random(1)
twin, state = copy.deepcopy(generator), generator.getstate()
print(generator.random() == twin.random(), pickle.loads(pickle.dumps(generator)).random())
generator.setstate(state)
print(generator.random())
