# Lab 4: functions and while loops.
# Try your luck at three doors.

from random import *
from random import randint as roll

def get_player_choice():
    """Asks for a door, and starts over if there is no such door."""
    pick = input("Which door do you choose? 1, 2, or 3?: ")
    if len(pick) == 1 and pick in "123":
        return pick
    print("Nope.")
    return get_player_choice()

def get_yes_or_no(prompt):
    """Asks the prompt, and starts over unless it gets y or n."""
    pick = input(prompt)
    if pick == "y" or pick == "n":
        return pick
    print("Nope, y or n.")
    return get_yes_or_no(prompt)

def get_positive_int(prompt):
    """Asks the prompt, and starts over unless the number is positive."""
    pick = int(input(prompt))
    if pick > 0:
        return pick
    print("Nope, more than zero.")
    return get_positive_int(prompt)

def reveal_door(guess, secret):
    """Returns the first or the last of the doors that can be opened."""
    can_open = [str(n) for n in range(1, 4) if str(n) not in [guess, secret]]
    return can_open[0] if getrandbits(1) else can_open[-1]

def swap_guess(guess, reveal):
    """Return the third door, using that the three add up to six."""
    return str(6 - int(guess) - int(reveal))

def interactive_game():
    """Plays one game with the user and returns True if they win."""
    secret = str(roll(1, 3))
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
    """Returns True if the computer finds the prize."""
    prize = str(roll(1, 3))
    door = choice(("1", "2", "3"))
    other = swap_guess(door, reveal_door(door, prize))
    if do_swap:
        return other == prize
    else:
        return door == prize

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
    print("Game over! %i wins, %i games, %.2f%% won"
          % (wins, rounds, 100.0 * wins / rounds))

main()
