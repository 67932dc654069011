"""Runs the instructor's Python: `generate` expressions and checkers."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import faulthandler
import itertools
import os
import random
import site
import sys

from gradelark import _channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_STEPS = 10_000


def load_checks(checks: dict[str, str]) -> dict[str, Any]:
    """Afresh for each job, since tests share nothing."""
    folder = os.path.join(STARTED_IN, checks["folder"])
    os.chdir(folder)
    sys.path[:] = [*LIBRARIES, folder]
    module = sys.modules["checks"] = type(sys)("checks")
    module.__file__ = os.path.join(folder, "checks.py")
    exec(compile(checks["source"], "checks.py", "exec", dont_inherit=True), vars(module))
    return vars(module)


def generate(job: dict[str, Any]) -> None:
    names = {"random": random, "itertools": itertools, **load_checks(job["checks"])}
    produced = eval(compile(f"(\n{job['expression']}\n)", "generate", "eval"), names)
    if isinstance(produced, str):
        raise TypeError("`generate` must yield steps, and this is a single string")
    steps = list(itertools.islice(produced, MAX_STEPS + 1))
    if len(steps) > MAX_STEPS:
        raise ValueError(f"`generate` may yield at most {MAX_STEPS} steps")
    for step in steps:
        if not isinstance(step, str):
            raise TypeError(f"a step is a string such as 'f(3)', and `generate` yielded {step!r}")
    _channel.send("steps", steps=steps)


def describe(error: BaseException) -> str:
    place = ""
    traceback = error.__traceback__
    while traceback:
        if traceback.tb_frame.f_code.co_filename == "checks.py":
            place = f" (checks.py, line {traceback.tb_lineno})"
        traceback = traceback.tb_next
    return f"{type(error).__name__}: {error}{place}"


def serve() -> None:
    site.setquit()
    faulthandler.enable(_channel.TRACE, all_threads=False)
    faulthandler.register(_signal.SIGPROF, _channel.TRACE, all_threads=False, chain=True)
    while True:
        job = _channel.receive()
        random.seed(job["seed"])
        try:
            generate(job)
        except BaseException as error:
            _channel.send("error", message=describe(error))


STARTED_IN = os.getcwd()
LIBRARIES = [sys.path[0], *sys.argv[1:]]
serve()
