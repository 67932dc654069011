"""Timers on a clock that moves only when the host says so, which makes every run repeat."""

from __future__ import annotations

from heapq import heappop, heappush

from ._callbacks import run_callback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ._widget import Misc

MOST_CALLBACKS_AT_ONCE = 10_000

_now = 0.0
_scheduled = 0
_in_timer = False
_queue: list[tuple[float, int, str]] = []
_pending: dict[str, tuple[Misc, Callable[..., object], tuple[object, ...]]] = {}


def schedule(
    root: Misc, delay: int, callback: Callable[..., object], arguments: tuple[object, ...]
) -> str:
    global _scheduled
    _scheduled += 1
    name = f"after#{_scheduled}"
    # A timer that sets itself again with no delay would otherwise hold the clock still.
    shortest_delay = 1 if _in_timer else 0
    heappush(_queue, (_now + max(delay, shortest_delay), _scheduled, name))
    _pending[name] = (root, callback, arguments)
    return name


def cancel(name: str) -> None:
    _pending.pop(name, None)


def is_due() -> bool:
    return bool(_queue) and _queue[0][0] <= _now and not _in_timer


def run_due() -> None:
    if is_due():
        advance(0)


def advance(milliseconds: float) -> None:
    global _now
    end = _now + max(milliseconds, 0)
    for _ in range(MOST_CALLBACKS_AT_ONCE):
        if not _queue or _queue[0][0] > end:
            break
        due, _, name = heappop(_queue)
        _now = max(_now, due)
        _fire(name)
    _now = max(_now, end)


def _fire(name: str) -> None:
    global _in_timer
    if name not in _pending:
        return
    root, callback, arguments = _pending.pop(name)
    if root._destroyed:
        return
    was_in_timer, _in_timer = _in_timer, True
    try:
        run_callback(callback, *arguments)
    finally:
        _in_timer = was_in_timer
