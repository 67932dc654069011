def remember(f):
    cache = {}
    def wrapper(*args):
        if args not in cache:
            cache[args] = f(*args)
        return cache[args]
    return wrapper

def g(n):
    def climb(steps, a, b, c):
        if steps == 1:
            return a
        return climb(steps - 1, b, c, c + 2 * b + 3 * a)
    return climb(n, 1, 2, 3)

def g_iter(n):
    ring = [3, 1, 2]
    for i in range(4, n + 1):
        ring[i % 3] = ring[(i - 1) % 3] + 2 * ring[(i - 2) % 3] + 3 * ring[i % 3]
    return ring[n % 3]

def continued_frac(n_term, d_term, k):
    def inner(left):
        i = k - left + 1
        return n_term(i) / (d_term(i) + (inner(left - 1) if left > 1 else 0))
    return inner(k)

def move_disk(start, end):
    print("Move 1 disk from rod", start, end=" ")
    print("to rod", end)

def tower_of_hanoi(n, start, end):
    if n == 1:
        return move_disk(start, end)
    spare = [rod for rod in range(1, 4) if rod not in (start, end)][0]
    tower_of_hanoi(n - 1, start, spare)
    move_disk(start, end)
    tower_of_hanoi(n - 1, spare, end)

@remember
def part_help(m, k):
    if m == 0:
        return 1
    return sum([part_help(m - size, size) for size in range(k, m + 1)])

def part(n):
    return part_help(n, 1)

fact = (lambda f: f(f))(lambda f: lambda n: 1 if n == 1 else
