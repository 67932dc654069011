def g(n):
    if n > 3:
        return 3 * g(n - 3) + 2 * g(n - 2) + g(n - 1)
    return n


def g_iter(n):
    seq = [0, 1, 2, 3]
    while len(seq) <= n:
        seq.append(seq[-1] + seq[-2] * 2 + seq[-3] * 3)
    return seq[n]


def evaluate(pairs):
    if not pairs:
        return 0
    top, bottom = pairs[0]
    return top / (bottom + evaluate(pairs[1:]))


def continued_frac(n_term, d_term, k):
    return evaluate([(n_term(i), d_term(i)) for i in range(1, k + 1)])


def steps(n, start, end):
    if n == 0:
        return []
    spare = start ^ end  # works because the rods are 1, 2 and 3
    line = f"Move 1 disk from rod {start} to rod {end}"
    return steps(n - 1, start, spare) + [line] + steps(n - 1, spare, end)


def tower_of_hanoi(n, start, end):
    print("\n".join(steps(n, start, end)))


def part_help(m, k):
    ways = 1 if m >= k else 0
    for smallest in range(k, m):
        ways += part_help(m - smallest, smallest)
    return ways


def part(n):
    return part_help(n, 1)


def main():
    n = int(input("Number to try: "))
    print(g(n), g_iter(n), part(n))


main()
