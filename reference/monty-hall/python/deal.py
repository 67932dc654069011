"""Let's Make a Deal: play the Monty Hall game, or simulate many rounds."""

from random import choice

DOORS = ("1", "2", "3")


def get_player_choice() -> str:
    """Ask for a door until the answer is "1", "2" or "3", and return it."""
    while True:
        door = input("Which door do you choose? 1, 2, or 3?: ")
        if door in DOORS:
            return door
        print("please type a valid response")


def get_yes_or_no(prompt: str) -> str:
    """Show prompt until the answer is "y" or "n", and return it."""
    while True:
        answer = input(prompt)
        if answer in ("y", "n"):
            return answer
        print("Please enter only y or n")


def get_positive_int(prompt: str) -> int:
    """Show prompt until the answer is a whole number above 0; return it."""
    while True:
        answer = input(prompt).strip()
        if answer.isdecimal() and int(answer) > 0:
            return int(answer)
        print("Please enter a valid number")


def reveal_door(guess: str, secret: str) -> str:
    """Return a random door that is neither the guess nor the prize."""
    return choice([door for door in DOORS if door not in (guess, secret)])


def swap_guess(guess: str, revealed: str) -> str:
    """Return the door that is neither the guess nor the open one."""
    return next(door for door in DOORS if door not in (guess, revealed))


def interactive_game() -> bool:
    """Play one round at the keyboard, and return whether it was won."""
    secret = choice(DOORS)
    guess = get_player_choice()
    revealed = reveal_door(guess, secret)
    print(f"The prize is not behind door {revealed}")

    if get_yes_or_no("Would you like to swap (y/n)? ") == "y":
        guess = swap_guess(guess, revealed)
        print(f"Swapping to door #{guess}")
    else:
        print(f"Sticking with door #{guess}")

    if guess == secret:
        print("You won the grand prize!")
        return True
    print("Better luck next time")
    print(f"The grand prize was behind door number {secret}")
    return False


def simulate_game(do_swap: bool) -> bool:
    """Play one silent round on a random guess; return whether it was won."""
    secret = choice(DOORS)
    guess = choice(DOORS)
    if do_swap:
        guess = swap_guess(guess, reveal_door(guess, secret))
    return guess == secret


def main() -> None:
    """Ask how to play, play the rounds and print the tally."""
    question = "Do you want to play the game interactively (y/n)? "
    interactive = get_yes_or_no(question) == "y"
    rounds = get_positive_int("How many rounds do you want to play? ")

    if interactive:
        wins = 0
        for _ in range(rounds):
            print()
            wins += interactive_game()
        print()
    else:
        do_swap = get_yes_or_no("Always swap (y/n)? ") == "y"
        wins = sum(simulate_game(do_swap) for _ in range(rounds))

    print(f"You won {wins} out of {rounds} games {wins / rounds:.2%}")


if __name__ == "__main__":
    main()
