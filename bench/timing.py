"""Times tools in turn, and checks that they agree."""

from __future__ import annotations

import statistics
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from processes import BenchmarkError


@dataclass(frozen=True)
class Run:
    seconds: float
    scores: dict[str, float]


@dataclass
class Contender:
    name: str
    run_once: Callable[[], Run]
    most_runs: int = sys.maxsize
    runs: list[Run] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return statistics.median(run.seconds for run in self.runs)


def race(contenders: Sequence[Contender], repeats: int) -> None:
    """Interleaves the runs, so that a drift in the machine's speed falls on all alike."""
    for repeat in range(repeats):
        for contender in contenders:
            if repeat < contender.most_runs:
                run = contender.run_once()
                contender.runs.append(run)
                print(f"  {contender.name}: {run.seconds:.3f} s", file=sys.stderr)


def require_same_scores(contenders: Sequence[Contender]) -> None:
    first = contenders[0]
    for contender in contenders:
        for run in contender.runs:
            _require_equal(
                first.runs[0].scores, run.scores, f"{first.name} and {contender.name} disagree"
            )


def require_verdicts(contender: Contender, is_right: Mapping[str, bool], full_score: int) -> None:
    """Catches what agreement cannot, such as tests that fail for everyone."""
    for run in contender.runs:
        verdicts = {student: score == full_score for student, score in run.scores.items()}
        _require_equal(is_right, verdicts, f"{contender.name} did not give the expected verdicts")


def _require_equal(left: Mapping[str, object], right: Mapping[str, object], problem: str) -> None:
    differences = [
        f"  {student}: {left.get(student)} against {right.get(student)}"
        for student in sorted({*left, *right})
        if left.get(student) != right.get(student)
    ]
    if differences:
        raise BenchmarkError("\n".join([f"{problem} ({len(differences)}):", *differences[:20]]))
