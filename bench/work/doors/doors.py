import random

DOORS = ["1", "2", "3"]


def ask(question: str, choices: list[str]) -> str:
    answer = input(question)
    while answer not in choices:
        print("Please type one of:", ", ".join(choices))
        answer = input(question)
    return answer


def play_round() -> bool:
    prize = random.choice(DOORS)
    picked = ask("Which door? ", DOORS)
    opened = random.choice([door for door in DOORS if door not in (prize, picked)])
    print(f"Door {opened} is empty.")
    if ask("Switch? ", ["y", "n"]) == "y":
        picked = next(door for door in DOORS if door not in (opened, picked))
    print("You win!" if picked == prize else f"The prize was behind door {prize}.")
    return picked == prize


def main() -> None:
    print("One of three doors hides a prize.")
    outcomes = [play_round()]
    while ask("Again? ", ["y", "n"]) == "y":
        outcomes.append(play_round())
    print(f"You won {sum(outcomes)} of {len(outcomes)}.")


if __name__ == "__main__":
    main()
