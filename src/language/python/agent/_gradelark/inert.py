"""Finds the variables that a loop keeps changing, although they decide nothing in it."""

from __future__ import annotations

from .internals import ast
from .syntax import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

DIRECTIONS = {ast.Add: 1, ast.Sub: -1, ast.Mult: 0}
NUMBERS = (int, float)
# A list of what these make could fill the memory long before the time is up.
MAKERS = (ast.Call, ast.BinOp, ast.Slice, ast.ListComp, ast.JoinedStr)


class Inert:
    """They are totals, lists and strings that only grow, and counters past all their bounds."""

    def __init__(self, loop: Any, frame: FrameType) -> None:
        self._values = dict(frame.f_locals)
        # The places where a variable is named without being read for a decision.
        self._harmless: set[Any] = set()
        # For each update of a variable: 1 if it rises, -1 if it falls, and 0 if that is not plain.
        self._directions: dict[str, set[int]] = {}
        self._added: list[Any] = []
        # Without a condition, filling the memory may be what the loop is for.
        self._may_grow = not isinstance(loop.test, ast.Constant)
        parts = nodes(loop)
        variables = [each for each in parts if isinstance(each, ast.Name)]
        stored = {each.id for each in variables if not isinstance(each.ctx, ast.Load)}
        self._steady = {*frame.f_code.co_varnames} - {*frame.f_code.co_cellvars} - stored
        for each in parts:
            self._note_update(each)
        for each in parts:
            self._note_comparison(each)
        self._harmless.update(each for each in self._added if self._direction(each))
        deciding = {each.id for each in variables if each not in self._harmless}
        self.names = {*self._directions} - deciding

    def keep_their_types(self, frame: FrameType) -> bool:
        """Adding a student's object to a number can make it one, whose methods may do anything."""
        return all(type(frame.f_locals[name]) in (*NUMBERS, list, str) for name in self.names)

    def _note_update(self, node: Any) -> None:
        if isinstance(node, ast.AugAssign):
            self._note([node.target], type(node.op), node.value)
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.BinOp):
            self._note([*node.targets, node.value.left], type(node.value.op), node.value.right)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "append":
            for item in node.args:
                self._note([node.func.value], ast.Add, item)

    def _note(self, places: list[Any], operator: type, step: Any) -> None:
        name, *others = {getattr(each, "id", "") for each in places}
        kind = type(self._values.get(name))
        is_slight = operator is ast.Add and not any(isinstance(it, MAKERS) for it in nodes(step))
        grows = kind in (list, str) and is_slight and self._may_grow
        if not others and (grows or (kind in NUMBERS and operator in DIRECTIONS)):
            is_plain = not grows and _is_number(step) and step.value > 0
            self._directions.setdefault(name, set()).add(DIRECTIONS[operator] * is_plain)
            self._harmless.update(places)
            self._added.append(step)

    def _note_comparison(self, node: Any) -> None:
        sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
        for counter, bound in (sides, sides[::-1]) if len(sides) == 2 else ():
            is_steady = getattr(bound, "id", "") in self._steady
            limit: Any = self._values.get(bound.id) if is_steady else getattr(bound, "value", None)
            if (direction := self._direction(counter)) and type(limit) in NUMBERS:
                now = self._values[counter.id]
                if now > limit if direction == 1 else now < limit:
                    self._harmless.add(counter)

    def _direction(self, node: Any) -> int:
        """That of a counter, and 0 for anything else."""
        direction, *others = self._directions.get(getattr(node, "id", ""), {0})
        return 0 if others else direction


def _is_number(node: Any) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in NUMBERS
