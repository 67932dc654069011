"""The three-door puzzle, with the prizes shuffled like cards."""

import random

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
               "Pick one of the three doors.")

def get_yes_or_no(prompt):
    """Return the player's y or n."""
    return ask(prompt, lambda text: text in {"y", "n"},
               "Answer with one letter.")

def get_positive_int(prompt):
    """Return the player's positive number."""
    return int(ask(prompt, lambda text: text.isdigit() and int(text) > 0,
                   "Play at least one round."))

def hide_prize():
    """Shuffle the prizes and return the door that got the car."""
    prizes = ["car", "goat", "goat"]
    random.shuffle(prizes)
    return str(prizes.index("car") + 1)

def reveal_door(guess, secret):
    """Try the doors in random order and return the first safe one."""
    doors = ["1", "2", "3"]
    random.shuffle(doors)
    for door in doors:
        if door not in (guess, secret):
            return door

def swap_guess(mine, shown):
    """Return whichever door is not one of these two."""
    return (set("123") - {mine, shown}).pop()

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
    prize = hide_prize()
    guess = get_player_choice()
    if offer_swap(guess, reveal_door(guess, prize)) != prize:
        print("Better luck next time\n"
              "The grand prize was behind door number " + prize)
        return False
    print("You won the grand prize!")
    return True

def simulate_game(do_swap):
    """Return True if a random contestant wins."""
    prize = hide_prize()
    order = list("123")
    random.shuffle(order)
    guess = order.pop()
    if do_swap:
        guess = swap_guess(guess, reveal_door(guess, prize))
    return guess == prize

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
    print(f"Final score {wins}/{rounds} = {100 * wins / rounds:.2f}%")

if __name__ == "__main__":
    main()
