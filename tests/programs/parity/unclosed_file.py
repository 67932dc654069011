out = open("out.txt", "w")
out.write("never closed")
