import gc, weakref
class Node: pass
node = Node()
node.me, watch = node, weakref.ref(node)
del node
gc.collect()
print(watch(), gc.isenabled(), __debug__)
