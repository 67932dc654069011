from operator import mul, sub


def weighted(n, back):
    return back * g(n - back)


def g(n):
    if n < 4:
        return n
    return weighted(n, 1) + weighted(n, 2) + weighted(n, 3)


def next_value(values):
    return values[-1] + 2 * values[-2] + 3 * values[-3]


def g_iter(n):
    values = [1, 2, 3]
    for i in range(3, n):
        values.append(next_value(values))
    return values[n - 1]


def fold(n_term, d_term, i, below):
    if i == 0:
        return below
    return fold(n_term, d_term, i - 1, d_term(i) / (n_term(i) + below))


def continued_frac(n_term, d_term, k):
    return fold(n_term, d_term, k, 0)


def move_stack(n, source, target, spare):
    if n > 0:
        move_stack(n - 1, source, spare, target)
        print("Move 1 disk from rod {} to rod {}".format(source, target))
        move_stack(n - 1, spare, target, source)


def tower_of_hanoi(n, start, end):
    rods = [1, 2, 3]
    rods.remove(start)
    rods.remove(end)
    move_stack(n, start, end, rods[0])


def count(left, smallest):
    if left == 0:
        return 1
    total = 0
    for first in range(smallest, left + 1):
        total += count(left - first, first)
    return total


def part_help(m, k):
    return count(m, k)


def part(n):
    return part_help(n, 1)


fact = (lambda f: f(f))(lambda f: lambda n: 1 if n == 1 else mul(n, f(f)(sub(n, 1))))
