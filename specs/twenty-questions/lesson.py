"""Teaches the game an animal, and goes back to see what it made of that."""

from __future__ import annotations

from typing import NamedTuple, NoReturn

import wording
from dialogue import Typed
from player import Leaf, Player
from wording import says


class Animal(NamedTuple):
    name: str
    question: str
    keyword: str
    """Marks the question, however the game dresses it up."""


ZORILLA = Animal("zorilla", "Does it wear a monocle?", "monocle")
GERENUK = Animal("gerenuk", "Does it own a trombone?", "trombone")


class Lesson:
    """Turns down the guess at `leaf`, in the round that begins at `start`, and teaches `animal`.

    If the game asks which way the new question goes, it is told `answer`.
    """

    def __init__(
        self, player: Player, start: Typed, leaf: Leaf, animal: Animal, answer: bool = True
    ) -> None:
        self.player, self.leaf, self.animal, self._answer = player, leaf, animal, answer
        self.side: bool | None = None
        """The answer that should now lead to the animal, if the game has said."""
        self.asks_side = False
        self._is_understood = True
        self.end = self._teach((*start, *leaf.path, player.no))
        """All the lines typed, up to the lesson's last."""
        player.taught.add(animal.keyword)

    def fail(self, typed: Typed, why: str) -> NoReturn:
        self._give_up_if_lost(typed)
        self.player.fail(typed, f'After learning "{self.animal.name}", {why}')

    def next_round(self) -> Typed:
        try:
            return self.player.next_round(self.end)
        except AssertionError:
            self._give_up_if_lost(self.end)
            raise

    def find_question(self, start: Typed | None = None) -> Typed:
        """Follows the old answers in a later round, until the new question comes."""
        typed = self.next_round() if start is None else start
        for answer in self.leaf.path:
            if self._asks_question(typed):
                return typed
            typed += (answer,)
        if not self._asks_question(typed):
            self.fail(
                typed,
                f'the same answers should lead your game to ask "{self.animal.question}", '
                f"but it {self.player.quote(typed)}.",
            )
        return typed

    def sides(self, start: Typed | None = None) -> tuple[Typed, Typed]:
        """Where the new animal belongs, and where the old one does."""
        yes, no = self.player.branches(self.find_question(start))
        is_under_no = self.guesses_new(no) and not self.guesses_new(yes)
        return (no, yes) if self.side is False or (self.side is None and is_under_no) else (yes, no)

    def guesses_new(self, typed: Typed) -> bool:
        screen = self.player.peek(typed)
        return screen.waiting and self.animal.name in screen.text.lower()

    def guesses(self, leaf: Leaf, typed: Typed) -> bool:
        screen = self.player.peek(typed)
        is_named = not leaf.names.isdisjoint(wording.words(screen.text))
        return screen.waiting and is_named and not self.guesses_new(typed)

    def _give_up_if_lost(self, typed: Typed) -> None:
        if not self._is_understood:
            self.player.give_up(typed, "it is not clear what it asks for after a wrong guess")

    def _asks_question(self, typed: Typed) -> bool:
        screen = self.player.see(typed)
        return screen.waiting and self.animal.keyword in self.player.line(typed).lower()

    def _teach(self, typed: Typed) -> Typed:
        player, animal = self.player, self.animal
        yes, no = player.branches(typed)
        asked = player.asked(typed)
        is_offer = not player.is_round_over(typed) and not says(wording.WITHIN_ROUND, asked)
        if is_offer and player.is_round_over(no) and not player.is_round_over(yes):
            typed = yes  # "Will you teach me?"

        self._expect_prompt(typed, "what the animal was")
        if says(wording.QUESTION, player.asked(typed)):
            typed = self._give_question(typed)
            if says(r"\banswer\b|" + wording.YES_OR_NO, player.line(typed)):
                typed = self._give_side(typed)
            self._expect_prompt(typed, "what the animal was")
            typed += (animal.name,)
        else:
            typed += (animal.name,)
            self._expect_prompt(typed, "for a question that tells the two animals apart")
            self._is_understood = says(wording.QUESTION, player.peek(typed).text)
            typed = self._give_question(typed)

        if not self.asks_side and not player.is_round_over(typed):
            is_consent = says(wording.CONSENT, player.asked(typed))
            typed = (*typed, player.yes) if is_consent else self._give_side(typed)
        return typed

    def _expect_prompt(self, typed: Typed, what: str) -> None:
        self.player.see(typed)
        if self.player.is_round_over(typed):
            did = self.player.quote(typed)
            self.player.fail(
                typed, f"After a wrong guess your game should ask {what}, but it {did}."
            )

    def _give_question(self, typed: Typed) -> Typed:
        line = self.player.line(typed)
        self.side = wording.promised_side(line, self.animal.name, self.leaf.names)
        return (*typed, self.animal.question)

    def _give_side(self, typed: Typed) -> Typed:
        player = self.player
        line = player.line(typed)
        if says(r"\b(which|left|right side)\b", line) and not says(wording.YES_OR_NO, line):
            player.give_up(typed, "it asks where the new animal goes, and not for a yes or a no")
        # Its echo of the question could pass for the name of an animal.
        line = line.lower().replace(self.animal.question.lower(), "")
        is_about_new = wording.subject(line, self.animal.name, self.leaf.names)
        self.side = None if is_about_new is None else is_about_new == self._answer
        self.asks_side = is_about_new is not None or says(r"\banswer\b", line)
        self._is_understood &= self.asks_side
        return (*typed, player.yes if self._answer else player.no)
