"""Let's Make a Deal, for one player or for none."""

import random

secret = random.choice("123")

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
               "** bad door **")

def get_yes_or_no(prompt):
    """Return the player's y or n."""
    return ask(prompt, lambda text: text in {"y", "n"},
               "** y or n only **")

def get_positive_int(prompt):
    """Return the player's positive number."""
    return int(ask(prompt, lambda text: text.isdigit() and int(text) > 0,
                   "** must be above zero **"))

def reveal_door(guess, secret):
    """Toss a coin, which settles it when there are two goats."""
    coin = random.randint(0, 1)
    goats = [door for door in "123" if door not in guess + secret]
    return goats[coin] if len(goats) == 2 else goats[0]

def swap_guess(guess, revealed):
    """Crosses out both doors and returns what remains."""
    return "123".replace(guess, "").replace(revealed, "")

def interactive_game():
    """One round with a real player. The result says whether they won."""
    first = get_player_choice()
    car = random.choice("123")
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
    """Return whether the computer wins with this strategy."""
    secret = random.choice("123")
    guess = random.choice("123")
    revealed = random.choice("123")
    revealed = reveal_door(guess, secret)
    if do_swap:
        guess = swap_guess(guess, revealed)
    return secret == guess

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
    print("Result: %d won, %d played, %.2f%%" %
          (wins, rounds, wins * 100 / rounds))

if __name__ == "__main__":
    main()
