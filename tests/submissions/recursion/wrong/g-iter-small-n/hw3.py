# Homework 3

def g(n):
    if n <= 3:
        return n
    else:
        return g(n - 1) + 2 * g(n - 2) + 3 * g(n - 3)

def g_iter(n):
    a, b, c = 1, 2, 3
    while n > 3:
        a, b, c = b, c, c + 2 * b + 3 * a
        n = n - 1
    return c

def continued_frac(n_term, d_term, k):
    def helper(i):
        if i == k:
            return n_term(i) / d_term(i)
        return n_term(i) / (d_term(i) + helper(i + 1))
    return helper(1)

def tower_of_hanoi(n, start, end):
    if n == 1:
        print("Move 1 disk from rod", start, "to rod", end)
    else:
        other = 6 - start - end
        tower_of_hanoi(n - 1, start, other)
        tower_of_hanoi(1, start, end)
        tower_of_hanoi(n - 1, other, end)

def part_help(m, k):
    if k > m:
        return 0
    if k == m:
        return 1
    return part_help(m - k, k) + part_help(m, k + 1)

def part(n):
    return part_help(n, 1)
