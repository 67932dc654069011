"""Times gradelark beside other graders on the same work, and prints a Markdown table.

The peers are installed from PyPI and npm, and run offline. Exits with 1 if a tool fails or the
tools disagree on any score.

For a quick trial: --students 4 --large-class 4 --repeats 1
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import labs
from comparisons import Comparisons
from grader import Gradelark
from marking import time_saves
from peers import Peers
from processes import BenchmarkError

import similarity
from report import Row, core_count, render

REPOSITORY = Path(__file__).resolve().parent.parent
ROWS = [
    "calls",
    "suites",
    "java",
    "c",
    "notebooks",
    "dialogues",
    "self-check",
    "labs",
    "draws",
    "endless",
    "refactory",
    "regrade",
    "scale",
    "marking",
    "similar",
]


def main() -> None:
    options = parse_options()
    binary = options.binary or build_release()
    options.work.mkdir(parents=True, exist_ok=True)
    # Nothing is deleted until the end, so that no run pays for clearing up after another.
    with tempfile.TemporaryDirectory(prefix="run-", dir=options.work) as folder:
        scratch = Path(folder)
        gradelark = Gradelark(binary, scratch, options.jobs)
        gradelark.require_sandbox()
        peers = Peers(options.work / "venvs", scratch, options.jobs)
        rows = measure(Comparisons(gradelark, peers, scratch, options.repeats), options)
        versions = [gradelark.version(), *map(" ".join, peers.versions.items())]
        print(render(rows, versions, options.repeats, options.jobs))


def measure(comparisons: Comparisons, options: argparse.Namespace) -> list[Row]:
    measurements: dict[str, Callable[[], list[Row]]] = {
        "calls": lambda: comparisons.calls(options.students),
        "suites": lambda: comparisons.suites(options.students),
        "java": lambda: comparisons.in_language("Java", options.students),
        "c": lambda: comparisons.in_language("C", options.students),
        "notebooks": lambda: comparisons.notebooks(min(options.students, 30)),
        "dialogues": lambda: comparisons.dialogues(options.students),
        "self-check": comparisons.self_check,
        "labs": lambda: labs.self_checks(comparisons.gradelark, options.repeats),
        "draws": lambda: labs.ways_to_draw(comparisons.gradelark, options.repeats),
        "endless": lambda: comparisons.endless(options.students),
        "refactory": lambda: comparisons.refactory(options.refactory, options.floor),
        "regrade": lambda: comparisons.regrade(options.large_class),
        "scale": lambda: comparisons.scale(options.large_class),
        "marking": lambda: time_saves(comparisons.gradelark, options.large_class * 3),
        "similar": lambda: similarity.compare(
            comparisons.gradelark.binary,
            options.work,
            comparisons.scratch,
            options.large_class,
            options.repeats,
        ),
    }
    rows = []
    for name in options.only:
        print(name, file=sys.stderr)
        rows += measurements[name]()
    return rows


def build_release() -> Path:
    target = REPOSITORY / "target"
    build = ["cargo", "build", "--release", "--locked", "--target-dir", str(target)]
    if subprocess.run(build, cwd=REPOSITORY).returncode != 0:
        raise BenchmarkError("the release build failed")
    return target / "release" / "gradelark"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--binary", type=absolute, metavar="PATH", help="gradelark; by default a new release build")
    add(
        "--work",
        type=absolute,
        default=REPOSITORY / "target" / "bench",
        metavar="DIR",
        help="where the venvs and the generated work go (default: target/bench)",
    )
    add("--only", nargs="+", choices=ROWS, metavar="ROW", help=f"any of: {', '.join(ROWS)}")
    for name, default, meaning in [
        ("--repeats", 5, "runs of each tool; the slowest get fewer, as the table says"),
        ("--jobs", core_count(), "submissions at once, for every tool"),
        ("--students", 100, "the class for all rows but the large ones"),
        ("--large-class", 1000, "for regrade and similar; marking takes 3 times as many, scale 10"),
    ]:
        add(
            name,
            type=positive,
            default=default,
            metavar="N",
            help=f"{meaning} (default: {default})",
        )
    add(
        "--refactory",
        type=absolute,
        metavar="DIR",
        help="adds Refactory's real student programs (githubhuyang/refactory; Hu et al., ASE "
        "2019), which are not in this repository. DIR holds qN/spec.toml with one test of one "
        "point, qN/submissions/*.py, and qN/expected.csv with the columns student, label and "
        "passes (1 or 0)",
    )
    add(
        "--floor",
        metavar="COMMAND",
        help="a shell command that runs those programs unconfined. Its lines that end like "
        "`3.8 s on one core` are summed",
    )
    options = parser.parse_args()
    if not options.refactory and (options.floor or "refactory" in (options.only or [])):
        parser.error("--floor and --only refactory need --refactory DIR")
    options.only = options.only or [row for row in ROWS if row != "refactory" or options.refactory]
    return options


def absolute(text: str) -> Path:
    return Path(text).resolve()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
