import argparse
import csv
import sys
from collections import Counter

parser = argparse.ArgumentParser()
parser.add_argument("input")
parser.add_argument("output")
args = parser.parse_args()

units = Counter()
try:
    with open(args.input) as f:
        for row in csv.DictReader(f):
            units[row["region"]] += int(row["units"])
except Exception as e:
    sys.exit(f"Sorry: {e!r}")

with open(args.output, "w") as f:
    out = csv.DictWriter(f, ["region", "units"], lineterminator="\n")
    out.writeheader()
    for region in sorted(units):
        out.writerow({"region": region, "units": units[region]})
