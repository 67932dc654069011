from random import sample

cards = list(range(1, 11))
cards = sample(cards, 1)
tries = []
while cards[0] not in tries:
    print("Pick a card, 1-10")
    tries.append(int(input("> ")))
    if tries[-1] > cards[0]:
        print("That is TOO HIGH.")
    elif tries[-1] < cards[0]:
        print("That is TOO LOW.")
print(f"{cards[0]} is correct, after {len(tries)} tries.")
