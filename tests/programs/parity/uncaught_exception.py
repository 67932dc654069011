print("before")
raise KeyError("k")
