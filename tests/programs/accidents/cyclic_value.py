# says: contains itself
def f():
    value = {}
    value["me"] = value
    return value
