"""Replace this line with what the program does and who wrote it."""


def get_player_choice():
    """Ask for a door until the answer is "1", "2" or "3".

    Print an error message after each other answer. Return the door, a string.
    """


def get_yes_or_no(prompt):
    """Show the string prompt until the answer is "y" or "n".

    Print an error message after each other answer. Return "y" or "n".
    """


def get_positive_int(prompt):
    """Show the string prompt until the answer is above 0.

    Every answer will be a whole number. Print an error message after each one
    that is too small. Return an int.
    """


def reveal_door(guess, secret):
    """Return a door that is neither the guess nor the prize (secret).

    Doors are the strings "1", "2" and "3". If two will do, draw one at random.
    """


def swap_guess(guess, revealed):
    """Return the door that is neither the guess nor the open one."""


def interactive_game():
    """Hide the prize at random and play one round at the keyboard.

    Word it like the handout's sample runs. Return True for a win, else False.
    """


def simulate_game(do_swap):
    """Play one round on a random guess, without printing or asking.

    Change doors only if do_swap is True. Return True for a win, else False.
    """


def main():
    """Ask how to play, play the rounds, and print the wins and percentage."""


if __name__ == "__main__":
    main()
