# deal.py
# A game show with three doors, two goats and a car.

from random import randrange

# Asks for a door, and starts over if there is no such door.
def get_player_choice():
    pick = input("Which door do you choose? 1, 2, or 3?: ")
    if len(pick) == 1 and pick in "123":
        return pick
    print("No such door, try again")
    return get_player_choice()

# Asks the prompt, and starts over unless it gets y or n.
def get_yes_or_no(prompt):
    pick = input(prompt)
    if pick == "y" or pick == "n":
        return pick
    print("I only understand y and n")
    return get_yes_or_no(prompt)

# Asks the prompt, and starts over unless the number is positive.
def get_positive_int(prompt):
    pick = int(input(prompt))
    if pick > 0:
        return pick
    print("Too small, try again")
    return get_positive_int(prompt)

# Returns any of the three doors.
def random_door():
    return str(randrange(3) + 1)

# Returns the door that the host opens.
def reveal_door(guess, secret):
    if guess == secret:
        return str((int(guess) + randrange(2)) % 3 + 1)
    return swap_guess(guess, secret)

# Crosses out both doors and returns what remains.
def swap_guess(guess, revealed):
    return "123".replace(guess, "").replace(revealed, "")

# Show the goat, offer the other door and return the final door.
def offer_swap(guess, shown):
    print("The prize is not behind door " + shown)
    if get_yes_or_no("Would you like to swap (y/n)? ") == "n":
        print("Sticking with door #" + guess)
        return guess
    other = swap_guess(guess, shown)
    print("Swapping to door #" + other)
    return other

# Run a whole round and return True for a win.
def interactive_game():
    prize = random_door()
    guess = get_player_choice()
    if offer_swap(guess, reveal_door(guess, prize)) != prize:
        print("Better luck next time\n"
              "The grand prize was behind door number " + prize)
        return False
    print("You won the grand prize!")
    return True

# Lets the computer play and returns whether it won.
def simulate_game(do_swap):
    guess, prize = random_door(), random_door()
    shown = reveal_door(guess, prize)
    final = swap_guess(guess, shown) if do_swap else guess
    return final == prize

# Plays the rounds one way or the other and returns the wins.
def play_rounds(rounds, by_hand):
    do_swap = not by_hand and get_yes_or_no("Always swap (y/n)? ") == "y"
    wins = 0
    played = 0
    while played < rounds:
        wins += interactive_game() if by_hand else simulate_game(do_swap)
        played += 1
    return wins

# Asks the opening questions and prints the final score.
def main():
    text = "Do you want to play the game interactively (y/n)? "
    by_hand = get_yes_or_no(text) == "y"
    rounds = get_positive_int("How many rounds do you want to play? ")
    wins = play_rounds(rounds, by_hand)
    print()
    print("Cars won:", wins, "in", rounds, "rounds")
    print("That is {:.2f} percent".format(wins / rounds * 100))

main()
