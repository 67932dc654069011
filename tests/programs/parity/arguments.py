import argparse
parser = argparse.ArgumentParser()
parser.add_argument("needed")
print(parser.prog)
parser.parse_args()
