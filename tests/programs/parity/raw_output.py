import os, sys
print("text", flush=True)
sys.stdout.buffer.write(b"bytes\n")
sys.stdout.flush()
os.write(1, b"raw\n")
