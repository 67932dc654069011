import atexit
atexit.register(print, "second")
atexit.register(lambda: open("out.txt", "w").write("first"))
raise SystemExit(4)
