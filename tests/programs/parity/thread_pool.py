from concurrent.futures import ThreadPoolExecutor
print(list(ThreadPoolExecutor(8).map(abs, range(-20, 0))))
