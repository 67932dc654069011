"""A guessing game.

Draw a secret from 1 to 10, each equally likely, and read guesses until one is right. Answer a
wrong guess with "Too low" or "Too high". Answer the right one with "Correct" and the number of
guesses, and stop. Any other words, such as the prompts, are up to you.
"""

import random


def main() -> None:
    """Play one game."""
    secret = random.randint(1, 10)
    print("I am thinking of a number from 1 to 10.")
    guesses = 1
    while (guess := int(input("Your guess: "))) != secret:
        print("Too low" if guess < secret else "Too high")
        guesses += 1
    print(f"Correct! Guesses: {guesses}")


if __name__ == "__main__":
    main()
