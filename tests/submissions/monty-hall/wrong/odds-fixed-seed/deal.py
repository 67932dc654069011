"""
Deal or no goat: lab 4.
"""

import random

random.seed()

def get_player_choice():
    """Keeps asking for a door and returns it as a string."""
    door = input("Which door do you choose? 1, 2, or 3?: ")
    while door != "1" and door != "2" and door != "3":
        print("Hmm, that door is not on stage.")
        door = input("Which door do you choose? 1, 2, or 3?: ")
    return door

def get_yes_or_no(prompt):
    """Keeps asking the prompt and returns y or n."""
    answer = input(prompt)
    while answer != "y" and answer != "n":
        print("Hmm, was that y or n?")
        answer = input(prompt)
    return answer

def get_positive_int(prompt):
    """Keeps asking the prompt and returns a positive int."""
    number = int(input(prompt))
    while number <= 0:
        print("Hmm, that is not positive.")
        number = int(input(prompt))
    return number

def reveal_door(guess, secret):
    """Returns a door that is safe for the host to open."""
    safe = "123".replace(guess, "").replace(secret, "")
    return safe[random.randrange(len(safe))]

def swap_guess(mine, shown):
    """Return whichever door is not one of these two."""
    return (set("123") - {mine, shown}).pop()

def interactive_game():
    """One round with a real player. The result says whether they won."""
    first = get_player_choice()
    car = random.choice("123")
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
    """Plays once at random and returns True or False."""
    random.seed(42)
    number = random.randrange(9)
    secret = "123"[number // 3]
    guess = "123"[number % 3]
    goat = reveal_door(guess, secret)
    if do_swap:
        guess = swap_guess(guess, goat)
    return guess == secret

def main():
    """Collect the result of every round, then sum them up."""
    live = get_yes_or_no("Do you want to play the game interactively (y/n)? ")
    rounds = get_positive_int("How many rounds do you want to play? ")
    if live == "y":
        results = [interactive_game() for _ in range(rounds)]
    else:
        swap = get_yes_or_no("Always swap (y/n)? ") == "y"
        results = [simulate_game(swap) for _ in range(rounds)]
    wins = results.count(True)
    print("Score:", wins, "for", rounds, "or",
          format(100 * wins / rounds, ".2f") + "%")

main()
