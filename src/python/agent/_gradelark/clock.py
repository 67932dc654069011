"""Makes `time.sleep` move the clocks forward at once instead of waiting."""

from __future__ import annotations

import _thread
import time

from .builtin import BuiltIn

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


def _shifted(name: str) -> BuiltIn:
    clock = getattr(time, name)
    if name.endswith("_ns"):
        return BuiltIn(name, lambda: clock() + int(_skipped * 1e9))
    return BuiltIn(name, lambda: clock() + _skipped)


def install() -> None:
    vars(time)["sleep"] = BuiltIn("sleep", sleep)
    for name in ("time", "monotonic", "perf_counter"):
        vars(time).update({each: _shifted(each) for each in (name, name + "_ns")})
