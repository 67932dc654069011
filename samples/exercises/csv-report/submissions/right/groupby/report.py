import csv
import itertools
import os
import sys


def stop(code, why):
    sys.stderr.write(why + "\n")
    raise SystemExit(code)


if len(sys.argv) != 3:
    stop(2, "Give me two file names.")
if not os.path.isfile(sys.argv[1]):
    stop(1, "There is no such file.")
header, *rows = csv.reader(open(sys.argv[1], newline=""))
try:
    pairs = sorted((r[header.index("region")], int(r[header.index("units")])) for r in rows)
except (IndexError, ValueError):
    stop(1, "A row is not right.")

table = [("region", "units")]
for region, group in itertools.groupby(pairs, key=lambda pair: pair[0]):
    table.append((region, sum(units for _, units in group)))
with open(sys.argv[2], "w", newline="") as out:
    csv.writer(out).writerows(table)
