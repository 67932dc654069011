import numpy as np
np.random.seed(3)
matrix = np.random.rand(40, 40)
print(np.round(np.trace(matrix @ np.linalg.inv(matrix))), np.random.randint(100))
np.savetxt("out.txt", np.eye(2))
