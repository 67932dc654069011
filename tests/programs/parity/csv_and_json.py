import csv, json
csv.writer(open("out.txt", "w", newline="")).writerows([[1, "a,b"]])
print(json.dumps({"a": [1.5, None]}))
