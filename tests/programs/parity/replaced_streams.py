import contextlib, io, sys
sys.stdin = io.StringIO("mine\n")
with contextlib.redirect_stdout(io.StringIO()) as caught:
    print(input("hidden"))
print(caught.getvalue(), file=sys.__stdout__)
