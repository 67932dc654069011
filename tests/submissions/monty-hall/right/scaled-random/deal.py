"""
Simulates the Let's Make a Deal show.
"""

from random import random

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
            print("Invalid door!")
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
            print("Invalid answer!")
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
            print("Invalid number!")
    return value

def reveal_door(guess, secret):
    """Finds the goats that were not picked and returns one."""
    goats = []
    for door in ["1", "2", "3"]:
        if door not in [guess, secret]:
            goats.append(door)
    if random() < 0.5:
        return goats[0]
    return goats[-1]

def swap_guess(guess, revealed):
    """Returns the only door that is left to swap to."""
    for ch in "123":
        if ch != guess and ch != revealed:
            return ch

def interactive_game():
    """Plays one game with the user and returns True if they win."""
    secret = "123"[int(random() * 3)]
    guess = get_player_choice()
    opened = reveal_door(guess, secret)
    print("The prize is not behind door %s" % (opened))
    swap = get_yes_or_no("Would you like to swap (y/n)? ")
    if swap == "y":
        guess = swap_guess(guess, opened)
        print("Swapping to door #%s" % (guess))
    else:
        print("Sticking with door #%s" % (guess))
    if guess == secret:
        print("You won the grand prize!")
        return True
    else:
        print("Better luck next time")
        print("The grand prize was behind door number %s" % (secret))
        return False

def simulate_game(do_swap):
    """Plays by itself and returns True if it gets the car."""
    secret = str(int(random() * 3) + 1)
    guess = str(int(random() * 3) + 1)
    revealed = reveal_door(guess, secret)
    if do_swap == True:
        guess = swap_guess(guess, revealed)
    if guess == secret:
        return True
    return False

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
    print("%d wins in %d games, or %.2f%%." % (wins, rounds, percent))

main()
