"""Makes `time.sleep` move the clocks forward at once instead of waiting."""

from __future__ import annotations

import _thread
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Long enough for the other threads to reach their own sleeps, so that all wake in order.
TURN = 0.002

_real_sleep = time.sleep
_skipped = 0.0
_wake_times: list[float] = []


def sleep(seconds: float, /) -> None:
    global _skipped
    if not (hasattr(seconds, "__float__") and 0 <= seconds < 9e9):
        _real_sleep(seconds)  # To raise its own error.
    wake_time = _skipped + float(seconds)
    _wake_times.append(wake_time)
    try:
        while _thread._count():
            _real_sleep(min(TURN, seconds))
            if wake_time <= min(_wake_times):
                break
    finally:
        _wake_times.remove(wake_time)
    _skipped = max(_skipped, wake_time)


def _shifted(clock: Callable[[], float], in_nanoseconds: bool) -> Callable[[], float]:
    if in_nanoseconds:
        return _Clock(lambda: clock() + int(_skipped * 1e9))
    return _Clock(lambda: clock() + _skipped)


class _Clock:
    """Like a built-in function, it does not become a method when a class stores it."""

    def __init__(self, read: Callable[[], float]) -> None:
        self.read = read

    def __call__(self) -> float:
        return self.read()


def install() -> None:
    vars(time)["sleep"] = sleep
    for name in ("time", "monotonic", "perf_counter"):
        vars(time)[name] = _shifted(getattr(time, name), in_nanoseconds=False)
        vars(time)[name + "_ns"] = _shifted(getattr(time, name + "_ns"), in_nanoseconds=True)
