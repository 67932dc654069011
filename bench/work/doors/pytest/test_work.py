import random
import re
import runpy

import pytest

DIALOGUES = {
    1: """\
One of three doors hides a prize.
Which door? <<1>>
Door 2 is empty.
Switch? <<y>>
The prize was behind door 1.
Again? <<n>>
You won 0 of 1.
""",
    2: """\
One of three doors hides a prize.
Which door? <<2>>
Door 3 is empty.
Switch? <<n>>
The prize was behind door 1.
Again? <<n>>
You won 0 of 1.
""",
    3: """\
One of three doors hides a prize.
Which door? <<3>>
Door 2 is empty.
Switch? <<y>>
You win!
Again? <<n>>
You won 1 of 1.
""",
    4: """\
One of three doors hides a prize.
Which door? <<1>>
Door 3 is empty.
Switch? <<n>>
You win!
Again? <<y>>
Which door? <<2>>
Door 3 is empty.
Switch? <<y>>
You win!
Again? <<n>>
You won 2 of 2.
""",
    5: """\
One of three doors hides a prize.
Which door? <<4>>
Please type one of: 1, 2, 3
Which door? <<2>>
Door 1 is empty.
Switch? <<y>>
You win!
Again? <<n>>
You won 1 of 1.
""",
    6: """\
One of three doors hides a prize.
Which door? <<3>>
Door 1 is empty.
Switch? <<maybe>>
Please type one of: y, n
Switch? <<n>>
You win!
Again? <<n>>
You won 1 of 1.
""",
    7: """\
One of three doors hides a prize.
Which door? <<2>>
Door 1 is empty.
Switch? <<y>>
The prize was behind door 2.
Again? <<y>>
Which door? <<3>>
Door 1 is empty.
Switch? <<n>>
The prize was behind door 2.
Again? <<n>>
You won 0 of 2.
""",
    8: """\
One of three doors hides a prize.
Which door? <<0>>
Please type one of: 1, 2, 3
Which door? <<door>>
Please type one of: 1, 2, 3
Which door? <<1>>
Door 3 is empty.
Switch? <<y>>
The prize was behind door 1.
Again? <<n>>
You won 0 of 1.
""",
    9: """\
One of three doors hides a prize.
Which door? <<1>>
Door 3 is empty.
Switch? <<y>>
You win!
Again? <<y>>
Which door? <<1>>
Door 3 is empty.
Switch? <<y>>
You win!
Again? <<y>>
Which door? <<3>>
Door 2 is empty.
Switch? <<n>>
The prize was behind door 1.
Again? <<n>>
You won 2 of 3.
""",
    10: """\
One of three doors hides a prize.
Which door? <<2>>
Door 1 is empty.
Switch? <<n>>
The prize was behind door 3.
Again? <<yes>>
Please type one of: y, n
Again? <<y>>
Which door? <<1>>
Door 3 is empty.
Switch? <<n>>
The prize was behind door 2.
Again? <<n>>
You won 0 of 2.
""",
}


@pytest.mark.parametrize("seed", DIALOGUES)
def test_game(
    seed: int, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    answers = iter(re.findall("<<(.*)>>", DIALOGUES[seed]))

    def type_answer(prompt: str = "") -> str:
        answer = next(answers)
        print(f"{prompt}<<{answer}>>")
        return answer

    monkeypatch.setattr("builtins.input", type_answer)
    random.seed(seed)
    runpy.run_path("doors.py", run_name="__main__")
    assert capsys.readouterr().out == DIALOGUES[seed]
