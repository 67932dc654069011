import os, sys
print(__name__, __doc__, __package__, __spec__, os.path.basename(__file__), os.path.isabs(__file__))
print(sys.argv, sys.path[0] == os.getcwd(), sys.modules["__main__"].__dict__ is globals())
