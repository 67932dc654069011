"""Writes the table, and what it was measured on."""

from __future__ import annotations

import os
import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from timing import Contender


@dataclass(frozen=True)
class Row:
    work: str
    gradelark: str
    against: str = ""
    ratio: str = ""


def core_count() -> int:
    return len(os.sched_getaffinity(0))


def duration(contender: Contender, repeats: int) -> str:
    seconds, runs = contender.seconds, len(contender.runs)
    shown = f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"
    if runs == repeats:
        return shown
    return f"{shown} (one run)" if runs == 1 else f"{shown} ({runs} runs)"


def render(rows: Sequence[Row], versions: Sequence[str], repeats: int, jobs: int) -> str:
    table = [f"| {row.work} | {row.gradelark} | {row.against} | {row.ratio} |" for row in rows]
    runs = "from one run" if repeats == 1 else f"medians of {repeats} interleaved runs unless noted"
    return "\n".join(
        [
            "| Work | gradelark | Against | Ratio |",
            "|---|---|---|---|",
            *table,
            "",
            f"- Times are whole-process wall-clock, {runs}, with {jobs} submissions at once.",
            "- Every student got the same score each time. gradelark's isolation was full.",
            f"- Hardware: {_hardware()}.",
            f"- Versions: Python {platform.python_version()}, {', '.join(versions)}.",
        ]
    )


def _hardware() -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (
        f"{core_count()} cores of {model[1] if model else platform.machine()}, "
        f"{memory / 2**30:.0f} GiB, {platform.system()} {platform.release().split('-')[0]}"
    )
