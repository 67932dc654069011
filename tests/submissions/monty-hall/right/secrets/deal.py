"""A Monty Hall game whose prize cannot be predicted."""

import secrets

def ask(prompt, is_valid, complaint):
    """Repeat the prompt until is_valid accepts the text, then return it."""
    text = input(prompt).strip()
    while not is_valid(text):
        print(complaint)
        text = input(prompt).strip()
    return text

def get_player_choice():
    """Return the door that the player wants."""
    return ask("Which door do you choose? 1, 2, or 3?: ",
               lambda text: text in {"1", "2", "3"},
               "Error: unknown door")

def get_yes_or_no(prompt):
    """Return the player's y or n."""
    return ask(prompt, lambda text: text in {"y", "n"},
               "Error: expected y or n")

def get_positive_int(prompt):
    """Return the player's positive number."""
    return int(ask(prompt, lambda text: text.isdigit() and int(text) > 0,
                   "Error: expected 1 or more"))

def any_door():
    """Return one of the doors at random."""
    return str(secrets.randbelow(3) + 1)

def reveal_door(guess, secret):
    """Return a goat that the player has not chosen."""
    return secrets.choice(sorted({"1", "2", "3"} - {guess, secret}))

def swap_guess(guess, revealed):
    """Crosses out both doors and returns what remains."""
    return "123".replace(guess, "").replace(revealed, "")

def interactive_game():
    """Plays one game with the user and returns True if they win."""
    secret = any_door()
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
    """Return True when an automatic round ends on the prize."""
    secret = any_door()
    picks = [any_door()]
    if do_swap:
        picks.append(swap_guess(picks[0], reveal_door(picks[0], secret)))
    return picks[-1] == secret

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
    print(f"Summary: {wins} successes, {rounds} trials, {wins / rounds:.2%}")

if __name__ == "__main__":
    main()
