import sys
sys.stdout = open("out.txt", "w")
print("in the file")
