"""Makes every way to ask for the date and time agree with a test's `now`, and with its sleeps."""

from __future__ import annotations

import gc
import time

from . import clock, imports
from .builtin import BuiltIn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_real = dict(vars(time))
_shift = 0.0
# Python may still hold a borrowed reference to a method that was replaced.
_replaced: list[object] = []


def start_at(now: float) -> None:
    global _shift
    _shift = now - _real["time"]()


def _time() -> float:
    seconds: float = _real["time"]() + _shift + clock.skipped()
    return seconds


def _time_ns() -> int:
    nanoseconds: int = _real["time_ns"]() + int((_shift + clock.skipped()) * 1e9)
    return nanoseconds


def _of_seconds(name: str) -> BuiltIn:
    return BuiltIn(name, lambda seconds=None: _real[name](_time() if seconds is None else seconds))


def _or_now(moment: tuple[object, ...]) -> tuple[object, ...]:
    return moment or (_real["localtime"](_time()),)


def install() -> None:
    functions: dict[str, Any] = {
        "time": _time,
        "time_ns": _time_ns,
        "asctime": lambda *moment: _real["asctime"](*_or_now(moment)),
        "strftime": lambda form, *moment: _real["strftime"](form, *_or_now(moment)),
    }
    vars(time).update({name: BuiltIn(name, function) for name, function in functions.items()})
    vars(time).update({name: _of_seconds(name) for name in ("ctime", "gmtime", "localtime")})
    imports.adjust("datetime", _adjust_datetime)


def _adjust_datetime(module: Any) -> None:
    def today(cls: Any) -> object:
        return cls.fromtimestamp(time.time())

    def now(cls: Any, tz: object = None) -> object:
        return cls.fromtimestamp(_time(), tz)

    def utcnow(cls: Any) -> object:
        return cls.fromtimestamp(_time(), module.timezone.utc).replace(tzinfo=None)

    # These classes refuse assignment, and a subclass would show in `type` and `repr`.
    for kind, method in ((module.date, today), (module.datetime, now), (module.datetime, utcnow)):
        (members,) = gc.get_referents(vars(kind))
        _replaced.append(members[method.__name__])
        members[method.__name__] = classmethod(method)
