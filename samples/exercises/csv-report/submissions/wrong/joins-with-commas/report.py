import csv
import sys


def read_totals(path: str) -> dict[str, int]:
    totals: dict[str, int] = {}
    with open(path, newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            totals[row["region"]] = totals.get(row["region"], 0) + int(row["units"])
    return totals


def main(arguments: list[str]) -> int:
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
        print("region,units", file=file)
        for region in sorted(totals):
            print(f"{region},{totals[region]}", file=file)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
