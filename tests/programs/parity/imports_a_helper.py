open("helper.py", "w").write("print('loading', __name__)\nX = 1")
import importlib
importlib.invalidate_caches()
import helper
print(helper.X)
