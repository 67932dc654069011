import sys
print("héllo 世界 🙂", sys.stdout.encoding)
open("out.txt", "w").write("é")
