"""Total the sales of each region.

Usage: python3 report.py INPUT OUTPUT

INPUT is a CSV file whose header names the columns `region` and `units`, in any order and perhaps
among others. OUTPUT gets the header `region,units` and one row for each region, sorted by name.

On success, print nothing and exit with 0. Otherwise say why, leave OUTPUT as it was,
and exit with 2 for the wrong number of arguments, or 1 if INPUT is missing or a row lacks a
`region` or a whole number of `units`.
"""

import csv
import sys


def read_totals(path: str) -> dict[str, int]:
    """Return the units of each region in the file."""
    totals: dict[str, int] = {}
    with open(path, newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            totals[row["region"]] = totals.get(row["region"], 0) + int(row["units"])
    return totals


def main(arguments: list[str]) -> int:
    """Write the report, and return the exit code."""
    if len(arguments) != 2:
        print("usage: report.py INPUT OUTPUT", file=sys.stderr)
        return 2
    source, target = arguments
    try:
        totals = read_totals(source)
    except (OSError, KeyError, TypeError, ValueError) as error:
        print(f"cannot use {source}: {error}", file=sys.stderr)
        return 1
    with open(target, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["region", "units"])
        writer.writerows(sorted(totals.items()))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
