import random


def play(secret, turn=1):
    guess = int(input(f"Guess #{turn}? "))
    if guess == secret:
        print("Correct in", turn)
        return
    print("Too high!" if guess > secret else "Too low!")
    play(secret, turn + 1)


play(random.randrange(10) + 1)
