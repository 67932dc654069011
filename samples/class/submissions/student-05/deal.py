"""
Lab 4: the Monty Hall game, played by hand or by the computer.
"""

from random import choice

def get_player_choice():
    """Keeps asking for a door and returns it as a string."""
    door = input("Which door do you choose? 1, 2, or 3?: ")
    while door != "1" and door != "2" and door != "3":
        print("That is not a door.")
        door = input("Which door do you choose? 1, 2, or 3?: ")
    return door

def get_yes_or_no(prompt):
    """Keeps asking the prompt and returns y or n."""
    answer = input(prompt)
    while answer != "y" and answer != "n":
        print("Type y or n please.")
        answer = input(prompt)
    return answer

def get_positive_int(prompt):
    """Keeps asking the prompt and returns a positive int."""
    number = int(input(prompt))
    while number < 0:
        print("It has to be positive.")
        number = int(input(prompt))
    return number

def reveal_door(guess, secret):
    """Returns a door with a goat that the player did not pick."""
    doors = ""
    for ch in "123":
        if ch != guess and ch != secret:
            doors = doors + ch
    return choice(doors)

def swap_guess(guess, revealed):
    """Returns the only door that is left to swap to."""
    for ch in "123":
        if ch != guess and ch != revealed:
            return ch

def interactive_game():
    """Plays one game with the user and returns True if they win."""
    secret = choice("123")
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
    """Plays one game without the user and returns True for a win."""
    prize = choice("123")
    pick = choice("123")
    goat = reveal_door(pick, prize)
    if do_swap:
        pick = swap_guess(pick, goat)
    return pick == prize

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
    print("You won %d out of %d games %.2f%%" % (wins, rounds, percent))

main()
