"""
The goat and car game.
The host keeps trying doors until one is allowed.
"""

import random

def get_player_choice():
    """Asks for a door, and starts over if there is no such door."""
    pick = input("Which door do you choose? 1, 2, or 3?: ")
    if len(pick) == 1 and pick in "123":
        return pick
    print("not valid")
    return get_player_choice()

def get_yes_or_no(prompt):
    """Asks the prompt, and starts over unless it gets y or n."""
    pick = input(prompt)
    if pick == "y" or pick == "n":
        return pick
    print("not valid")
    return get_yes_or_no(prompt)

def get_positive_int(prompt):
    """Asks the prompt, and starts over unless the number is positive."""
    pick = int(input(prompt))
    if pick > 0:
        return pick
    print("not valid")
    return get_positive_int(prompt)

def reveal_door(guess, secret):
    """Tries random doors until one is not the guess or the prize."""
    door = random.choice("123")
    while door == secret:
        door = random.choice("123")
    return door

def swap_guess(guess, revealed):
    """Tries random doors until it finds the other closed one."""
    while True:
        door = str(random.randint(1, 3))
        if door != guess and door != revealed:
            return door

def interactive_game():
    """Plays one game with the user and returns True if they win."""
    secret = random.choice(["1", "2", "3"])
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
    """Plays a pretend game and returns whether it was won."""
    secret = random.choice("123")
    guess = random.choice("123")
    revealed = reveal_door(guess, secret)
    if do_swap:
        guess = swap_guess(guess, revealed)
    return guess == secret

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
    print("you got", wins, "out of", rounds, "which is %.2f%%" % percent)

main()
