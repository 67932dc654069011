"""hw3. I did Q1 to Q4 but ran out of time for Q5."""

def g(n):
    """The recursive one, no while or for here."""
    assert n >= 1, "g(n) needs a positive n"
    if n <= 3:
        return n
    return g(n - 1) + g(n - 2) * 2 + g(n - 3) * 3

def g_iter(n):
    """Same answers as g(n).

    >>> g_iter(6) == g(6)
    True
    """
    # first try: return g_iter(n - 1) + 2 * g(n - 2) ...
    last_three = (1, 2, 3)
    for _ in range(4, n + 1):
        g_next = last_three[2] + 2 * last_three[1] + 3 * last_three[0]
        last_three = last_three[1:] + (g_next,)
    return last_three[min(n, 3) - 1]

def continued_frac(n_term, d_term, k):
    """Last week's version used a while loop."""
    # while k > 0:
    #     total = n_term(k) / (d_term(k) + total)
    def numerator(i):
        return n_term(i) / denominator(i)
    def denominator(i):
        meanwhile = numerator(i + 1) if i < k else 0
        return d_term(i) + meanwhile
    return numerator(1)

def tower_of_hanoi(n, start, end):
    def solve(disks, a, b, c):
        if disks == 1:
            print("Move 1 disk from rod", a, "to rod", b)
            return
        solve(disks - 1, a, c, b)
        solve(1, a, b, c)
        solve(disks - 1, c, b, a)
    solve(n, start, end, 6 // (start * end))

def part_help(m, k):
    if m <= k:
        return int(m == k)
    return part_help(m - k, k) + part_help(m, k + 1)

def part(n):
    return part_help(n, 1)

def make_anonymous_factorial():
    return "not finished"

if __name__ == "__main__":
    import doctest
    doctest.testmod()
