import random


def main() -> None:
    secret = random.randint(1, 10)
    print("I am thinking of a number from 1 to 10.")
    guesses = 1
    while (guess := int(input("Your guess: "))) != secret:
        print("Too low" if guess > secret else "Too high")
        guesses += 1
    print(f"Correct! Guesses: {guesses}")


if __name__ == "__main__":
    main()
