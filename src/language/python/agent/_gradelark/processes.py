"""Lets `multiprocessing` and `os.fork` work in a run that may start processes."""

from __future__ import annotations

import os
import sys

from . import clock, draws, imports, wire
from .builtin import BuiltIn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What every machine claims to have, so that a pool is of the same size on all of them.
PROCESSORS = 2

is_forked = False
_seed = b""
_semaphores: list[object] = []


def allow(most: int) -> None:
    for name in {"cpu_count", "process_cpu_count"} & vars(os).keys():
        vars(os)[name] = BuiltIn(name, lambda: min(most, PROCESSORS))
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
    sys.addaudithook(_notice_programs)
    imports.adjust("multiprocessing.context", _always_fork)
    imports.adjust("multiprocessing.synchronize", _use_unnamed_semaphores)


def _notice_programs(event: str, _: object) -> None:
    if event == "subprocess.Popen":
        clock.has_processes = True


def _before_fork() -> None:
    global _seed
    clock.has_processes = True
    draws.mute(True)
    _seed = os.urandom(16)
    draws.mute(False)
    if draws.is_hooked:
        draws.mark_unlisted()  # Nobody will see what the child draws.


def _in_child() -> None:
    """Only the first process talks to gradelark. As under plain Python, each draws differently."""
    global is_forked
    is_forked = True
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (wire.REPLIES, wire.TRACE):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)
    draws.real_seed(draws.entropy, _seed)
    draws.real_seed(draws.generator, _seed[::-1])


def _always_fork(context: Any) -> None:
    """The other ways to start a process need named semaphores or a listening socket."""
    fork = context._concrete_contexts["fork"]
    context._concrete_contexts.update(spawn=fork, forkserver=fork)
    context._default_context._default_context = fork


def _use_unnamed_semaphores(synchronize: Any) -> None:
    """Named ones lie in /dev/shm, which all the runs on a machine would share."""
    import ctypes
    import mmap

    real = synchronize._multiprocessing.SemLock

    class SemLock:
        SEM_VALUE_MAX = real.SEM_VALUE_MAX

        def __new__(cls, kind: int, value: int, most: int, *_: object) -> Any:
            memory = ctypes.c_char.from_buffer(mmap.mmap(-1, mmap.PAGESIZE))
            _semaphores.append(memory)
            ctypes.CDLL(None).sem_init(ctypes.byref(memory), 1, value)
            return real._rebuild(ctypes.addressof(memory), kind, most, None)

    synchronize._multiprocessing.SemLock = SemLock
