"""Scores `gradelark similar` on classes whose copied pairs are known.

Each CLASS is a folder with `submissions/`, and a `labels.csv` of the pairs to score, whose columns
are a, b and label (1 for a copy, and otherwise 0).
"""

from __future__ import annotations

import argparse
import csv
import json
from itertools import groupby
from pathlib import Path
from statistics import mean

from processes import output_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="gradelark")
    parser.add_argument("classes", type=Path, nargs="+", metavar="CLASS")
    options = parser.parse_args()
    classes = [labelled_scores(options.binary, folder) for folder in options.classes]
    areas, precisions = zip(*map(measure, classes))
    print(f"mean AUC {mean(areas):.3f}, mean average precision {mean(precisions):.3f}")


def labelled_scores(binary: Path, folder: Path) -> list[tuple[float, int]]:
    output = output_of([binary, "similar", folder / "submissions", "--all", "--format", "json"])
    scores = {frozenset([it["a"], it["b"]]): it["score"] for it in json.loads(output)["pairs"]}
    with (folder / "labels.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    return [(scores.get(frozenset([it["a"], it["b"]]), 0), int(it["label"])) for it in rows]


def measure(pairs: list[tuple[float, int]]) -> tuple[float, float]:
    """The area under the ROC curve, and the average precision. Equal scores share a rank."""
    copies, others, area, precision = 0, 0, 0.0, 0.0
    for _, tied in groupby(sorted(pairs, reverse=True), key=lambda pair: pair[0]):
        labels = [label for _, label in tied]
        area += labels.count(0) * (copies + sum(labels) / 2)
        copies, others = copies + sum(labels), others + labels.count(0)
        precision += sum(labels) * copies / (copies + others)
    return area / (copies * others), precision / copies


if __name__ == "__main__":
    main()
