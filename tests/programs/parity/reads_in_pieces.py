import sys
print(repr(sys.stdin.read(2)), repr(sys.stdin.readline()), sys.stdin.readlines(), sys.stdin.isatty())
