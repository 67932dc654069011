"""Makes `time.sleep` move the clocks forward at once instead of waiting."""

from __future__ import annotations

import _thread
import sys
import time

from .builtin import BuiltIn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

TURN = 0.002
# How long threads that seem busy get to reach their own sleeps, so that all wake in order.
PATIENCE_PER_SLEEP = 0.25
PATIENCE_PER_RUN = 1.5
WAITS = ("wait", "join", "_wait_for_tstate_lock", "_shutdown")

# The agent's threads, which no sleep waits for.
own_threads: set[int] = set()

_real_sleep = time.sleep
_skipped = 0.0
_waited = 0.0
_wake_times: dict[int, float] = {}


def sleep(seconds: float, /) -> None:
    global _skipped, _waited
    if not (hasattr(seconds, "__float__") and 0 <= seconds < 9e9):
        _real_sleep(seconds)  # To raise its own error.
    wake_time = _wake_times[_thread.get_ident()] = _skipped + float(seconds)
    give_up = min(_waited + min(float(seconds), PATIENCE_PER_SLEEP), PATIENCE_PER_RUN)
    try:
        while _thread._count() > len(own_threads):
            _real_sleep(min(TURN, seconds))
            if wake_time <= min(_wake_times.values()):
                if _waited >= give_up or _are_all_at_rest():
                    break
                _waited += TURN
        _skipped = max(_skipped, wake_time)
    finally:
        _wake_times.pop(_thread.get_ident(), None)


def _are_all_at_rest() -> bool:
    threads = [each for each in sys._current_frames().items() if each[0] not in own_threads]
    return all(thread in _wake_times or _awaits_another(frame) for thread, frame in threads)


def _awaits_another(innermost: FrameType) -> bool:
    calls = []
    frame: FrameType | None = innermost
    while frame and frame.f_globals.get("__name__") == "threading":
        calls.append(frame.f_code.co_name)
        frame = frame.f_back
    # `Thread.start` waits too, but only for a moment.
    return bool(calls) and calls[0] in WAITS and "start" not in calls


def _shifted(name: str) -> BuiltIn:
    clock = getattr(time, name)
    if name.endswith("_ns"):
        return BuiltIn(name, lambda: clock() + int(_skipped * 1e9))
    return BuiltIn(name, lambda: clock() + _skipped)


def install() -> None:
    vars(time)["sleep"] = BuiltIn("sleep", sleep)
    for name in ("time", "monotonic", "perf_counter"):
        vars(time).update({each: _shifted(each) for each in (name, name + "_ns")})
