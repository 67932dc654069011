import gzip
out = gzip.GzipFile("packed.gz", "wb", mtime=0)
out.write(b"packed")
out.close()
print(gzip.open("packed.gz").read())
