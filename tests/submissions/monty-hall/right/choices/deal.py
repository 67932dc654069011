"""Monty Hall with weighted draws."""

from random import choices

DOORS = "123"

def get_player_choice():
    """Get a valid door from the player."""
    while True:
        reply = input("Which door do you choose? 1, 2, or 3?: ")
        if reply in ["1", "2", "3"]:
            return reply
        print(f"Door {reply!r} does not exist")

def get_yes_or_no(prompt):
    """Get a y or an n from the player."""
    while True:
        reply = input(prompt)
        if reply in ["y", "n"]:
            return reply
        print(f"Sorry, what is {reply!r}?")

def get_positive_int(prompt):
    """Get a number that is at least 1 from the player."""
    while True:
        reply = int(input(prompt))
        if reply >= 1:
            return reply
        print(f"Cannot use {reply}")

def reveal_door(guess, secret):
    """Draw a door, giving no weight to the guess or the prize."""
    weights = [0 if door in (guess, secret) else 1 for door in DOORS]
    return choices(DOORS, weights)[0]

def swap_guess(mine, shown):
    """Return whichever door is not one of these two."""
    return (set("123") - {mine, shown}).pop()

def interactive_game():
    """Plays one game with the user and returns True if they win."""
    secret = choices(DOORS)[0]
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
    """Draw the prize and the guess together, then play the round out."""
    secret, guess = choices(DOORS, k=2)
    opened = reveal_door(guess, secret)
    return secret == (swap_guess(guess, opened) if do_swap else guess)

def play_rounds(rounds, by_hand):
    """Plays the rounds one way or the other and returns the wins."""
    do_swap = not by_hand and get_yes_or_no("Always swap (y/n)? ") == "y"
    wins = 0
    played = 0
    while played < rounds:
        wins += interactive_game() if by_hand else simulate_game(do_swap)
        played += 1
    return wins

def main():
    """Asks the opening questions and prints the final score."""
    text = "Do you want to play the game interactively (y/n)? "
    by_hand = get_yes_or_no(text) == "y"
    rounds = get_positive_int("How many rounds do you want to play? ")
    wins = play_rounds(rounds, by_hand)
    print()
    print(f"{wins} grand prizes from {rounds} tries: {wins / rounds:.2%}")

if __name__ == "__main__":
    main()
