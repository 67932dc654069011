"""Judges observed counts against known probabilities, at a stated rate of false failures."""

from __future__ import annotations

from math import inf, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from fractions import Fraction
    from typing import Any


def is_plausible(
    count: float,
    total: int,
    probability: float | Fraction,
    *,
    false_failure: float = 1e-6,
    group: int = 1,
) -> bool:
    """Whether something with this `probability` could well happen `count` times in `total` tries.

    For a right program it is false less often than `false_failure`, by the Chernoff bound.
    If tries depend on each other, `group` is the most that do, such as the hands of one deal.
    """
    if total < 1 or group < 1 or not 0 <= probability <= 1 or not 0 < false_failure < 1:
        raise ValueError("total and group must be 1 or more, and probabilities from 0 to 1")
    if not 0 <= count <= total:
        return False
    share, expected = count / total, float(probability)
    divergence = _term(share, expected) + _term(1 - share, 1 - expected)
    return total / group * divergence <= log(2 / false_failure)


def assert_frequencies(
    counts: Mapping[Any, float],
    probabilities: Mapping[Any, float | Fraction],
    total: int | None = None,
    *,
    false_failure: float = 1e-6,
    group: int = 1,
) -> None:
    """Fails the test unless every count is plausible. `false_failure` covers all of them together.

    `total` is the number of tries: by default the sum of the counts, which suits outcomes that
    exclude each other. A missing count is 0, and so is a missing probability.
    """
    tries = round(sum(counts.values())) if total is None else total
    if not tries:
        raise AssertionError("There was nothing to count.")
    for outcome in {**probabilities, **counts}:
        count, probability = counts.get(outcome, 0), probabilities.get(outcome, 0)
        each = false_failure / max(len(probabilities), 1)
        if not is_plausible(count, tries, probability, false_failure=each, group=group):
            raise AssertionError(
                f"{outcome!r} came up {count:,.0f} times in {tries:,}, "
                f"where about {float(probability) * tries:,.0f} were expected."
            )


def _term(share: float, expected: float) -> float:
    if share == 0:
        return 0
    return share * log(share / expected) if expected else inf
