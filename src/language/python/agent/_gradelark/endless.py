"""Proves that a `while` loop cannot end, so that nobody has to wait for the time limit.

Gradelark sends a signal once a run has been busy for a while. The next few lines are then traced.
A loop that begins two rounds in the same state, and touches nothing outside it, goes on for ever.
"""

from __future__ import annotations

import sys

from . import states, wire
from .endings import FOLDER
from .inert import Inert
from .internals import ast, signal
from .loader import compile_whole
from .syntax import names_in, nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

MAX_EVENTS = 400
MAX_FRAMES = 50
MAX_SOURCE = 100_000
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)

_trees: dict[str, Any] = {}


class _Loop:
    def __init__(self, frame: FrameType, node: Any) -> None:
        self.frame, self.first, self.last = frame, node.lineno, node.body[-1].end_lineno
        self.inert = Inert(node, frame)
        self.names = sorted(names_in(node) - self.inert.names)
        self.seen: set[tuple[int, int]] = set()

    def has_come_back(self) -> bool:
        if not self.inert.keep_their_types(self.frame):
            raise states.Unknown
        state = states.State(may_draw=False)
        state.add_variables(self.frame, self.names)
        known = len(self.seen)
        self.seen.add((self.frame.f_lasti, state.digest()))
        return len(self.seen) == known


def look(frame: FrameType | None) -> None:
    if not sys.gettrace() and not signal.getitimer(signal.ITIMER_REAL)[0]:
        frames: list[FrameType] = []
        while frame and len(frames) < MAX_FRAMES:
            frames.append(frame)
            frame = frame.f_back
        _trace(frames, [loop for each in frames for loop in _loops_around(each)])


def _trace(frames: list[FrameType], loops: list[_Loop]) -> None:
    events = 0

    def on_event(frame: FrameType, event: str, _: object) -> Any:
        nonlocal events
        events += 1
        for loop in [each for each in loops if each.frame is frame]:
            try:
                if event == "exception":
                    continue  # The next line shows whether the loop has caught it.
                if event != "line" or not loop.first <= frame.f_lineno <= loop.last:
                    loops.remove(loop)
                elif frame.f_lineno == loop.first and loop.has_come_back():
                    wire.send("endless")
                    events = MAX_EVENTS
            except Exception:
                loops.remove(loop)
        if events >= MAX_EVENTS or not loops:
            sys.settrace(None)
            for each in frames:
                each.f_trace = None
            frames.clear()
            loops.clear()
            return None
        return on_event

    if loops:
        states.allowance = states.MAX_OBJECTS
        for each in frames:
            each.f_trace = on_event
        sys.settrace(on_event)


def _loops_around(frame: FrameType) -> list[_Loop]:
    path = frame.f_code.co_filename
    if not (path.startswith(FOLDER) and path.endswith(".py")):
        return []
    if path not in _trees:
        _trees[path] = []
        with open(path, "rb") as file:
            source = file.read(MAX_SOURCE)
        if len(source) < MAX_SOURCE:
            tree = compile_whole(source, path, ast.PyCF_ONLY_AST)
            _trees[path] = [each for each in nodes(tree) if _can_be_watched(each)]
    line, start = frame.f_lineno or 0, frame.f_code.co_firstlineno
    is_module = frame.f_code.co_name == "<module>"
    around = [each for each in _trees[path] if each.lineno <= line <= each.end_lineno]
    return [_Loop(frame, each) for each in around if is_module or start < each.lineno]


def _can_be_watched(node: Any) -> bool:
    """Its first line must be reached only between rounds, with no half-made value on the stack."""
    if not isinstance(node, ast.While) or node.test.end_lineno != node.lineno:
        return False
    return not any(
        isinstance(each, (ast.Import, ast.ImportFrom))
        or (isinstance(each, COMPREHENSIONS) and each.lineno == node.lineno)
        for each in nodes(node)
    )
