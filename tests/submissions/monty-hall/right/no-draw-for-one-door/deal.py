"""
Program: deal.py
Purpose: find out whether swapping doors helps.
"""

from random import choice

def get_player_choice():
    """
    Lets the user pick a door.
    returns: the door (str)
    """
    valid = False
    while not valid:
        print("Which door do you choose? 1, 2, or 3?: ", end="")
        door = input()
        valid = door in ("1", "2", "3")
        if not valid:
            print("The doors are 1, 2 and 3.")
    return door

def get_yes_or_no(question):
    """
    Lets the user answer a question.
    returns: y or n (str)
    """
    valid = False
    while not valid:
        print(question, end="")
        letter = input()
        valid = letter in ("y", "n")
        if not valid:
            print("Only y or n will work.")
    return letter

def get_positive_int(question):
    """
    Lets the user type a number.
    returns: the number (int)
    """
    value = 0
    while value < 1:
        print(question, end="")
        try:
            value = int(input())
        except:
            value = 0
        if value < 1:
            print("The smallest allowed is 1.")
    return value

def reveal_door(guess, secret):
    """Goes through the cases and returns the door to open."""
    if guess != secret:
        return swap_guess(guess, secret)
    elif guess == "1":
        return choice(["2", "3"])
    elif guess == "2":
        return choice(["1", "3"])
    else:
        return choice(["1", "2"])

def swap_guess(guess, reveal):
    """Return the third door, using that the three add up to six."""
    return str(6 - int(guess) - int(reveal))

def offer_swap(guess, shown):
    """Show the goat, offer the other door and return the final door."""
    print("The prize is not behind door " + shown)
    if get_yes_or_no("Would you like to swap (y/n)? ") == "n":
        print("Sticking with door #" + guess)
        return guess
    other = swap_guess(guess, shown)
    print("Swapping to door #" + other)
    return other

def interactive_game():
    """Run a whole round and return True for a win."""
    prize = choice(["1", "2", "3"])
    guess = get_player_choice()
    if offer_swap(guess, reveal_door(guess, prize)) != prize:
        print("Better luck next time\n"
              "The grand prize was behind door number " + prize)
        return False
    print("You won the grand prize!")
    return True

def simulate_game(do_swap):
    """Swapping wins exactly when the first guess was wrong."""
    lucky = choice("123") == choice("123")
    if do_swap:
        return not lucky
    return lucky

def main():
    """Plays all the rounds and reports the score."""
    mode = get_yes_or_no("Do you want to play the game interactively (y/n)? ")
    rounds = get_positive_int("How many rounds do you want to play? ")
    if mode == "n":
        always = get_yes_or_no("Always swap (y/n)? ")
    wins = 0
    for i in range(rounds):
        if mode == "y":
            print()
            result = interactive_game()
        else:
            result = simulate_game(always == "y")
        if result:
            wins = wins + 1
    percent = 100 * wins / rounds
    print(f"Total wins: {wins} / {rounds}")
    print(f"Winning percentage: {percent:.2f}%")

main()
