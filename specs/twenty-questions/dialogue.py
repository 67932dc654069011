"""Answers one question: what does the game show after these lines are typed?"""

from __future__ import annotations

from typing import NamedTuple, NoReturn

from wording import is_pause

from gradelark import Program, Student, StudentFailed

Typed = tuple[str, ...]

MAX_PAUSES = 4


class Screen(NamedTuple):
    """What the game printed after the last line, and how it stands."""

    text: str
    waiting: bool
    failure: StudentFailed | None = None
    raised: str | None = None


class Dialogue:
    """Goes back by starting afresh. Runs are seeded, so the same lines show the same screens."""

    def __init__(self, student: Student) -> None:
        self.student = student
        self._screens: dict[Typed, Screen] = {}
        self._program: Program | None = None
        self._typed: Typed = ()

    def peek(self, typed: Typed) -> Screen:
        """The screen after `typed`. A crash is only reported, since the lines may be to blame."""
        if typed not in self._screens:
            if typed and not self.peek(typed[:-1]).waiting:
                return self.peek(typed[:-1])._replace(text="")
            self._play(typed)
            if typed not in self._screens:
                self.give_up(typed, "the same answers do not always take it the same way")
        return self._screens[typed]

    def see(self, typed: Typed) -> Screen:
        """The screen after lines that the game must be able to take."""
        screen = self.peek(typed)
        if screen.failure:
            if "invalid literal for int" in str(screen.failure):
                self.give_up(typed, "it wants a number where a word was typed")
            self.fail(typed, str(screen.failure))
        return screen

    def fail(self, typed: Typed, why: str) -> NoReturn:
        self._play(typed)  # The report shows the last run.
        raise AssertionError(why)

    def give_up(self, typed: Typed, why: str) -> NoReturn:
        self._play(typed)
        self.student.ask_marker(f"A person must play this game, because {why}.")

    def _play(self, typed: Typed) -> None:
        if self._program is None or typed[: len(self._typed)] != self._typed:
            self.student.restart()  # A game may have saved what it learned.
            self._program, self._typed = None, ()
            self._advance(None)
        for line in typed[len(self._typed) :]:
            if self._program and self._program.waiting:
                self._typed += (line,)
                self._advance(line)

    def _advance(self, line: str | None) -> None:
        """Starts the game or types a line, then presses Enter at any pause."""
        text = ""
        try:
            if self._program is None or line is None:
                self._program = self.student.run()
            else:
                self._program.send(line)
            for _ in range(MAX_PAUSES):
                text += self._program.read()
                if not (self._program.waiting and is_pause(text)):
                    break
                text += "\n>"
                self._program.send("")
            screen = Screen(text + self._program.read(), self._program.waiting)
        except StudentFailed as failure:
            screen = Screen(text, False, failure, self._program.raised if self._program else None)
        self._screens.setdefault(self._typed, screen)
