from collections import deque
from functools import lru_cache


@lru_cache(maxsize=None)
def g(n):
    return n if n <= 3 else sum(i * g(n - i) for i in (1, 2, 3))


def g_iter(n):
    window = deque([1, 2, 3], maxlen=3)
    for _ in range(n - 1):
        window.append(3 * window[0] + 2 * window[1] + window[2])
    return window[0]


def continued_frac(n_term, d_term, k):
    if k == 1:
        return n_term(1) / d_term(1)
    rest = continued_frac(lambda i: n_term(i + 1), lambda i: d_term(i + 1), k - 1)
    return n_term(1) / (d_term(1) + rest)


def moves(n, start, end):
    if n:
        (spare,) = {1, 2, 3} - {start, end}
        yield from moves(n - 1, start, spare)
        yield start, end
        yield from moves(n - 1, spare, end)


def tower_of_hanoi(n, start, end):
    for a, b in moves(n, start, end):
        print(f"Move 1 disk from rod {a} to rod {b}")


@lru_cache(maxsize=None)
def part_help(m, k):
    if m < k:
        return 0
    return 1 + sum(part_help(m - i, i) for i in range(k, m // 2 + 1))


def part(n):
    return part_help(n, 1)


def make_anonymous_factorial():
    return lambda n: (lambda f: f(f, n))(lambda f, k: 1 if k < 2 else k * f(f, k - 1))
