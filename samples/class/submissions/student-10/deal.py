# Lab 4
# Plays Let's Make a Deal and counts the wins.

import random as rnd

DOORS = ["1", "2", "3"]

def get_player_choice():
    # Keeps asking for a door and returns it as a string.
    door = input("Which door do you choose? 1, 2, or 3?: ")
    while door not in "123":
        print("Oops!\nThere are only three doors.")
        door = input("Which door do you choose? 1, 2, or 3?: ")
    return door

def get_yes_or_no(prompt):
    # Keeps asking the prompt and returns y or n.
    answer = input(prompt)
    while answer != "y" and answer != "n":
        print("Oops!\nUse y or n.")
        answer = input(prompt)
    return answer

def get_positive_int(prompt):
    # Keeps asking the prompt and returns a positive int.
    number = int(input(prompt))
    while number <= 0:
        print("Oops!\nUse a positive number.")
        number = int(input(prompt))
    return number

def reveal_door(guess, secret):
    # Takes away the guess and the prize and returns a leftover door.
    left = sorted(set(DOORS) - {guess, secret})
    return rnd.sample(left, 1)[0]

def swap_guess(guess, reveal):
    # Return the third door, using that the three add up to six.
    return str(6 - int(guess) - int(reveal))

def interactive_game():
    # One round with a real player. The result says whether they won.
    first = get_player_choice()
    car = rnd.sample(DOORS, 3)[0]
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
    # Same as the real game but nobody is asked anything.
    [car] = rnd.sample(DOORS, k=1)
    [door] = rnd.sample(DOORS, k=1)
    goat = reveal_door(door, car)
    endings = {True: swap_guess(door, goat), False: door}
    return endings[do_swap] == car

def play_rounds(rounds, by_hand):
    # Plays the rounds one way or the other and returns the wins.
    do_swap = not by_hand and get_yes_or_no("Always swap (y/n)? ") == "y"
    wins = 0
    played = 0
    while played < rounds:
        wins += interactive_game() if by_hand else simulate_game(do_swap)
        played += 1
    return wins

def main():
    # Asks the opening questions and prints the final score.
    text = "Do you want to play the game interactively (y/n)? "
    by_hand = get_yes_or_no(text) == "y"
    rounds = get_positive_int("How many rounds do you want to play? ")
    wins = play_rounds(rounds, by_hand)
    print()
    print(f"Won {wins}, played {rounds}, rate {wins / rounds * 100:.2f} %")

if __name__ == "__main__":
    main()
