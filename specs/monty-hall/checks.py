"""Checks for what the handout asks for without fixing its words."""

from __future__ import annotations

import re

from gradelark import Student, StudentFailed

# Replaces both kinds of game, so that the tally is known in advance.
FIXED_GAMES = """\
_games = []
def _play(call):
    _games.append(call)
    return ({results} + [False] * len(_games))[len(_games) - 1]
simulate_game = lambda do_swap: _play("simulate_game(%s)" % bool(do_swap))
interactive_game = lambda: _play("interactive_game()")
"""


def explains_a_bad_door(student: Student) -> None:
    step = student.start("get_player_choice()")
    question = step.read().split()
    step.send("7")
    reply = step.read().split()
    assert reply, "After a bad answer your code printed nothing."
    # A greeting before the first question need not come again.
    is_only_question = question[-len(reply) :] == reply
    assert not is_only_question, "After a bad answer your code asked again with no error message."


def tallies_simulated_games(student: Student) -> None:
    check_tally(student, ["n", "1", "y"], "simulate_game(True)", [True])
    check_tally(student, ["n", "3", "y"], "simulate_game(True)", [True, True, True])
    check_tally(student, ["n", "3", "n"], "simulate_game(False)", [False, True, False])
    check_tally(student, ["n", "8", "y"], "simulate_game(True)", [True] + [False] * 7)


def tallies_interactive_games(student: Student) -> None:
    check_tally(student, ["y", "1"], "interactive_game()", [False])
    check_tally(student, ["y", "3"], "interactive_game()", [False, False, True])
    check_tally(student, ["y", "5"], "interactive_game()", [True, True, False, True, True])


def check_tally(student: Student, answers: list[str], call: str, results: list[bool]) -> None:
    student.restart()
    student.eval(FIXED_GAMES.format(results=results), shown=False)
    program = student.start("main()")
    for answer in answers:
        program.read()
        try:
            program.send(answer)
        except StudentFailed as failure:
            if failure.kind != "exit" or program.exit:  # Ending with `quit()` is fine.
                raise
    assert not program.waiting, f"`main()` asked more than the {len(answers)} questions expected."
    printed = program.read()

    calls = student.eval("_games", shown=False).value
    rounds, wins = len(results), sum(results)
    wrong = [other for other in calls if other != call]
    assert not wrong, f"`main()` called {wrong[0]} where it should call {call}."
    assert len(calls) == rounds, f"`main()` played {len(calls)} games when asked for {rounds}."

    percentage = 100 * wins / rounds
    numbers = re.findall(r"(?:(?<!\S)-)?\d+(?:\.\d+)?", printed)
    # The tally comes last, and may follow round numbers or come with the number of losses.
    assert states(numbers[-5:], wins, rounds, percentage), (
        f"After {wins} of {rounds} games were won, `main()` should end by printing those two "
        f"numbers and the percentage, {percentage:.2f}."
    )


def states(numbers: list[str], wins: int, rounds: int, percentage: float) -> bool:
    for index, number in enumerate(numbers):
        others = [float(other) for other in numbers[:index] + numbers[index + 1 :]]
        has_counts = wins in others and others.count(rounds) > (wins == rounds)
        if has_counts and abs(float(number) - percentage) <= 0.05:
            return True
    return False
