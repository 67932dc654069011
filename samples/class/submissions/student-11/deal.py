"""Monty Hall: is it better to swap doors?"""

import random

def get_player_choice():
    """Get a valid door from the player."""
    while True:
        reply = input("Which door do you choose? 1, 2, or 3?: ")
        if reply in ["1", "2", "3"]:
            return reply
        print(f"'{reply}' is not 1, 2 or 3.")

def get_yes_or_no(prompt):
    """Get a y or an n from the player."""
    while True:
        reply = input(prompt)
        if reply in ["y", "n"]:
            return reply
        print(f"'{reply}' is not y or n.")

def get_positive_int(prompt):
    """Get a number that is at least 1 from the player."""
    while True:
        reply = int(input(prompt))
        if reply >= 1:
            return reply
        print(f"{reply} is less than 1.")

def reveal_door(guess, secret):
    """Pick one of the doors that the host may open."""
    options = [d for d in "123" if d != guess and d != secret]
    return options[random.randint(0, len(options) - 1)]

def swap_guess(guess, reveal):
    """Return the third door, using that the three add up to six."""
    return str(6 - int(guess) - int(reveal))

def interactive_game():
    """One round with a real player. The result says whether they won."""
    first = get_player_choice()
    car = str(random.randint(1, 3))
    goat = reveal_door(first, car)
    print("The prize is not behind door", goat)
    swapping = get_yes_or_no("Would you like to swap (y/n)? ") == "y"
    final = swap_guess(first, goat) if swapping else first
    print("Swapping to" if swapping else "Sticking with", f"door #{final}")
    won = final == car
    if won:
        print("You won the grand prize!")
    else:
        print("Better luck next time")
        print("The grand prize was behind door number", car)
    return won

def simulate_game(do_swap):
    """One round with a computer player. The result says whether it won."""
    secret = str(random.randint(1, 3))
    guess = str(random.randint(1, 3))
    if do_swap:
        return swap_guess(guess, reveal_door(guess, secret)) == secret
    return guess == secret

def main():
    """Collect the result of every round, then sum them up."""
    live = get_yes_or_no("Do you want to play the game interactively (y/n)? ")
    rounds = get_positive_int("How many rounds do you want to play? ")
    if live == "y"
        results = [interactive_game() for _ in range(rounds)]
    else:
        swap = get_yes_or_no("Always swap (y/n)? ") == "y"
        results = [simulate_game(swap) for _ in range(rounds)]
    wins = results.count(True)
    print(f"Wins: {wins} of {rounds} ({wins / rounds:.2%})")

if __name__ == "__main__":
    main()
