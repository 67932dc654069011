"""Runs commands, all with one interpreter and one environment."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

# Neither a venv nor a pyenv shim, which would add its own start to every process.
PYTHON = Path(sys.base_prefix, "bin", f"python{sys.version_info.major}.{sys.version_info.minor}")
MEMORY_SAMPLE_SECONDS = 0.01


class BenchmarkError(Exception):
    """A tool failed, or the tools did not do the same work."""


def output_of(
    command: Sequence[str | Path],
    *,
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
    exit_codes: Sequence[int] = (0,),
    memory_samples: list[int] | None = None,
) -> str:
    """Runs a command to its end. `memory_samples` gains its peak so far, in bytes, as it runs."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**_environment(), **(variables or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        if memory_samples is None:
            output, errors = process.communicate()
        else:
            output, errors = _communicate_while_sampling(process, memory_samples)
    if process.returncode not in exit_codes:
        shown = shlex.join(map(str, command))
        raise BenchmarkError(f"`{shown}` exited with {process.returncode}:\n{output}{errors}")
    return output


def _environment() -> dict[str, str]:
    settings_of_tools = ("PYTHON", "PYTEST_", "GRADELARK_", "CHECK50_")
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith(settings_of_tools)
    }
    return {**kept, "PATH": os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])}


def _communicate_while_sampling(
    process: subprocess.Popen[str], samples: list[int]
) -> tuple[str, str]:
    # wait4 would mix in the children's peak, and VmHWM is gone once the process has ended.
    status = Path(f"/proc/{process.pid}/status")
    ended = threading.Event()

    def sample() -> None:
        while not ended.is_set():
            try:
                peak = re.search(rb"VmHWM:\s*(\d+) kB", status.read_bytes())
            except OSError:
                return
            if peak:
                samples.append(int(peak[1]) * 1024)
            ended.wait(MEMORY_SAMPLE_SECONDS)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        return process.communicate()
    finally:
        ended.set()
        sampler.join()
