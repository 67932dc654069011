def g(n):
    if n in (1, 2, 3):
        return n
    first = g(n - 1)
    second = g(n - 2)
    third = g(n - 3)
    return first + 2 * second + 3 * third

print("g(5) =", g(5))

def g_iter(n):
    x = 1
    y = 2
    z = 3
    count = 1
    while count < n:
        new = z + 2 * y + 3 * x
        x = y
        y = z
        z = new
        count += 1
    return x

for i in range(1, 8):
    print(i, g(i), g_iter(i))

def continued_frac(n_term, d_term, k):
    def bottom(i):
        if i == k:
            return d_term(k)
        return d_term(i) + n_term(i + 1) / bottom(i + 1)
    return n_term(1) / bottom(1)

print(continued_frac(1, 1, 8))

def tower_of_hanoi(n, start, end):
    free = 6 - (start + end)
    if n > 1:
        tower_of_hanoi(n - 1, start, free)
    print("Move 1 disk from rod " + str(start) + " to rod " + str(end))
    if n > 1:
        tower_of_hanoi(n - 1, free, end)

tower_of_hanoi(3, 1, 3)

def part_help(m, k):
    if m < k:
        return 0
    if m < 2 * k:
        return 1
    return part_help(m, k + 1) + part_help(m - k, k)

def part(n):
    return part_help(n, 1)

print(part(5), part(7))
