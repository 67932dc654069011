g = lambda n: n if n <= 3 else g(n - 1) + 2 * g(n - 2) + 3 * g(n - 3)

def g_iter(n):
    a, b, c = 1, 2, 3
    for _ in range(1, n):
        a, b, c = b, c, 3 * a + 2 * b + c
    return a

def continued_frac(n_term, d_term, k):
    tail = lambda i: 0 if i > k else n_term(i) / (d_term(i) + tail(i + 1))
    return tail(1)

SPARE = {(1, 2): 3, (2, 1): 3, (1, 3): 2, (3, 1): 2, (2, 3): 1, (3, 2): 1}

def tower_of_hanoi(n, start, end):
    if n >= 1:
        tower_of_hanoi(n - 1, start, SPARE[start, end])
        print("Move 1 disk from rod %s to rod %s" % (start, end))
        tower_of_hanoi(n - 1, SPARE[start, end], end)

part_help = lambda m, k: 1 if m == 0 else 0 if k > m else part_help(m - k, k) + part_help(m, k + 1)
part = lambda n: part_help(n, 1)

fact = lambda n: (lambda f, x: f(f, x))(lambda f, x: x * f(f, x - 1) if x > 1 else 1, n)
