"""Follows a drawn float as a range of values, which each comparison or rounding narrows by a draw.

It is no subclass of `float`, since C code would then read its value unseen. Any use that cannot be
followed gives it one value and marks the run, which gradelark then repeats with ordinary floats.
"""

from __future__ import annotations

import math
import operator

from . import draws

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Limits that are closer than this differ only by rounding, as 0.3 and 0.1 + 0.2 do.
ROUNDING = 1e-12
# With a larger offset for its scale, the rounding of real floats would show.
MAX_OFFSET = 1e6
POINTS = 2**53

are_followed = True
_count = 0


class Range:
    """What one call of `random()` may still have given."""

    def __init__(self, number: int) -> None:
        self.number, self.low, self.high = number, 0.0, 1.0

    def narrow(self, cuts: list[float]) -> None:
        inside = sorted({cut for cut in cuts if self.low + ROUNDING < cut < self.high - ROUNDING})
        edges = [self.low, *inside, self.high]
        totals = [edge - self.low for edge in edges[1:]]
        pick = draws.decide(len(totals), totals, {"of": self.number, "edges": edges})
        self.low, self.high = edges[pick : pick + 2]


class Followed:
    """`scale * drawn + offset`."""

    __slots__ = ("_drawn", "_offset", "_scale")

    def __init__(self, drawn: Range, scale: float, offset: float) -> None:
        self._drawn, self._scale, self._offset = drawn, scale, offset

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return float

    def __getattr__(self, name: str) -> Any:
        return getattr(_lose(self), name)

    def __reduce_ex__(self, _protocol: object) -> Any:
        return float, (_lose(self),)


def draw() -> Any:
    global _count
    _count += 1
    point = draws.begin_float(_count) if are_followed else None
    if point is None:
        return draws.uniform()
    return point / POINTS if point else Followed(Range(_count), 1.0, 0.0)


def lose_all() -> None:
    if _count:
        draws.mark_unlisted()


def _middle(value: Followed) -> float:
    return value._scale * (value._drawn.low + value._drawn.high) / 2 + value._offset


def _lose(value: Any) -> Any:
    if type(value) is not Followed:
        return value
    drawn = value._drawn
    if drawn.low < drawn.high:
        drawn.low = drawn.high = drawn.low + (drawn.high - drawn.low) * draws.uniform()
    return _middle(value)


def _settle(value: Followed, limits: list[float]) -> float:
    """Decides between which of `limits` it lies, and returns a value from there."""
    value._drawn.narrow([(limit - value._offset) / value._scale for limit in limits])
    return _middle(value)


def _on_grid(value: Followed, step: float, start: float = 0.0) -> float:
    """As `_settle`, with a limit at each `step` from `start`, and one at 0."""
    drawn = value._drawn
    low, high = sorted(value._scale * end + value._offset for end in (drawn.low, drawn.high))
    if not (high - low) / step < draws.MAX_WEIGHTS + 1:
        return float(_lose(value))
    steps = range(math.floor((low - start) / step), math.ceil((high - start) / step) + 1)
    return _settle(value, [0.0, *(start + step * each for each in steps)])


def _parts(value: Followed, other: Any) -> tuple[float, float] | None:
    """The scale and the offset of `other`, if it depends on no other draw."""
    if value._drawn.low == value._drawn.high:
        return None
    if type(other) is Followed:
        return (other._scale, other._offset) if other._drawn is value._drawn else None
    is_fraction = f"{type(other).__module__}.{type(other).__name__}" == "fractions.Fraction"
    is_number = type(other) in (int, float, bool) or is_fraction
    return (0.0, float(other)) if is_number and abs(other) < 1e100 else None


def _combine(name: str, value: Followed, one: Any, two: Any) -> Followed | None:
    left, right = _parts(value, one), _parts(value, two)
    if not left or not right:
        return None
    if name in ("add", "sub"):
        scale, offset = map(getattr(operator, name), left, right)
    elif name == "mul" and not (left[0] and right[0]):
        scale, offset = left[0] * right[1] + left[1] * right[0], left[1] * right[1]
    elif name == "truediv" and not right[0] and right[1]:
        scale, offset = left[0] / right[1], left[1] / right[1]
    else:
        return None
    largest = max(map(abs, [offset, *left, *right] if name in ("add", "sub") else [offset]))
    is_sound = 1e-100 < abs(scale) < 1e100 and largest <= MAX_OFFSET * abs(scale)
    return Followed(value._drawn, scale, offset) if is_sound else None


def _binary(name: str, value: Followed, one: Any, two: Any) -> Any:
    real = getattr(operator, name, divmod)
    if name in ("lt", "le", "gt", "ge", "eq", "ne"):
        parts = _parts(value, two)
        if parts and not parts[0]:
            is_order = name not in ("eq", "ne")
            # It equals no one number, so any value beside that will do.
            return real(_settle(value, [parts[1]]) if is_order else math.nan, two)
    elif name in ("floordiv", "mod", "divmod") and type(two) in (int, float) and 0 < two < 1e100:
        whole = _on_grid(value, two) // two
        rest = None if name == "floordiv" else _binary("sub", value, value, whole * two)
        return {"floordiv": whole, "mod": rest, "divmod": (whole, rest)}[name]
    elif (combined := _combine(name, value, one, two)) is not None:
        return combined
    return real(_lose(one), _lose(two))


def _round(value: Followed, digits: Any = None) -> Any:
    if digits is None or (type(digits) is int and abs(digits) < 12):
        step = 10.0 ** -(digits or 0)
        return round(_on_grid(value, step, step / 2), digits)
    return round(_lose(value), digits)


def _define(name: str, method: Callable[..., object]) -> None:
    setattr(Followed, f"__{name}__", method)


def _define_methods() -> None:
    arithmetic = ("add", "sub", "mul", "truediv", "floordiv", "mod", "divmod", "pow")
    for name in (*arithmetic, "lt", "le", "gt", "ge", "eq", "ne"):
        _define(name, lambda own, other, name=name: _binary(name, own, own, other))
    for name in arithmetic:
        _define(f"r{name}", lambda own, other, name=name: _binary(name, own, other, own))
    for whole in (int, math.floor, math.ceil, math.trunc):
        _define(whole.__name__, lambda own, whole=whole: whole(_on_grid(own, 1)))
    for use in (float, hash, repr, str, format):
        _define(use.__name__, lambda own, *more, use=use: use(_lose(own), *more))
    _define("round", _round)
    _define("bool", lambda own: True)
    _define("pos", lambda own: own)
    _define("neg", lambda own: own * -1)
    _define("abs", lambda own: own if own >= 0 else -own)


_define_methods()
