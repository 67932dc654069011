print(list({"apple", "pear", "fig", "plum"}), hash("x"))
