"""Monty Hall, with a generator that belongs to the host."""

import random

host = random.Random()

def get_player_choice():
    """Get a valid door from the player."""
    while True:
        reply = input("Which door do you choose? 1, 2, or 3?: ")
        if reply in ["1", "2", "3"]:
            return reply
        print("Try again.")

def get_yes_or_no(prompt):
    """Get a y or an n from the player."""
    while True:
        reply = input(prompt)
        if reply in ["y", "n"]:
            return reply
        print("Try again.")

def get_positive_int(prompt):
    """Get a number that is at least 1 from the player."""
    while True:
        reply = int(input(prompt))
        if reply >= 1:
            return reply
        print("Try again.")

def reveal_door(guess, secret):
    """Let the host choose among the goats."""
    doors = ["1", "2", "3"]
    doors.remove(guess)
    if secret in doors:
        doors.remove(secret)
    return host.choice(doors)

def swap_guess(guess, revealed):
    """Returns the only door that is left to swap to."""
    for ch in "123":
        if ch != guess and ch != revealed:
            return ch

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
    prize = str(host.randrange(1, 4))
    guess = get_player_choice()
    if offer_swap(guess, reveal_door(guess, prize)) != prize:
        print("Better luck next time\n"
              "The grand prize was behind door number " + prize)
        return False
    print("You won the grand prize!")
    return True

def simulate_game(do_swap):
    """Play against a contestant who has a separate generator."""
    contestant = random.Random()
    secret = host.choice("123")
    guess = contestant.choice("123")
    if not do_swap:
        return guess == secret
    return swap_guess(guess, reveal_door(guess, secret)) == secret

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
    print(f"You took home {wins} cars in {rounds} games ({percent:.2f}%).")

if __name__ == "__main__":
    main()
