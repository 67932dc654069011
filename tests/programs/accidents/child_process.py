# says: no other programs
import subprocess, sys
def f():
    subprocess.run([sys.executable, "-c", "pass"])  # here
