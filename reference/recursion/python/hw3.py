"""Homework 3: five exercises in recursion."""

from collections.abc import Callable

Term = Callable[[int], float]


def g(n: int) -> int:
    """Compute G(n) straight from its recurrence.

    >>> [g(n) for n in range(1, 7)]
    [1, 2, 3, 10, 22, 51]
    """
    if n <= 3:
        return n
    return g(n - 1) + 2 * g(n - 2) + 3 * g(n - 3)


def g_iter(n: int) -> int:
    """Compute G(n) with a loop that keeps only the last three values.

    >>> [g_iter(n) for n in range(1, 7)]
    [1, 2, 3, 10, 22, 51]
    """
    if n <= 3:
        return n
    oldest, middle, newest = 1, 2, 3
    for _ in range(n - 3):
        oldest, middle, newest = middle, newest, newest + 2 * middle + 3 * oldest
    return newest


def continued_frac(n_term: Term, d_term: Term, k: int) -> float:
    """Evaluate N(1) / (D(1) + N(2) / (D(2) + ... + N(k) / D(k))).

    >>> round(continued_frac(lambda i: 1, lambda i: 1, 8), 3)
    0.618
    >>> round(continued_frac(lambda i: i, lambda i: 1, 2), 3)
    0.333
    """

    def from_term(i: int) -> float:
        if i > k:
            return 0
        return n_term(i) / (d_term(i) + from_term(i + 1))

    return from_term(1)


def tower_of_hanoi(n: int, start: int, end: int) -> None:
    """Print the shortest way to carry n disks from rod start to rod end.

    >>> tower_of_hanoi(2, 1, 2)
    Move 1 disk from rod 1 to rod 3
    Move 1 disk from rod 1 to rod 2
    Move 1 disk from rod 3 to rod 2
    """
    if n == 0:
        return
    spare = 6 - start - end  # The three rod numbers add up to 6.
    tower_of_hanoi(n - 1, start, spare)
    print(f"Move 1 disk from rod {start} to rod {end}")
    tower_of_hanoi(n - 1, spare, end)


def part_help(m: int, k: int) -> int:
    """Count the ways to write m as a sum with no part below k, ignoring order.

    >>> part_help(3, 2), part_help(3, 1)
    (1, 3)
    """
    if m == 0:
        return 1
    if m < k:
        return 0
    # A partition either has a part of size k, or all its parts are larger.
    return part_help(m - k, k) + part_help(m, k + 1)


def part(n: int) -> int:
    """Count all partitions of n.

    >>> part(5), part(7)
    (7, 15)
    """
    return part_help(n, 1)


# The inner function is handed to itself, so it can recurse without a name.
fact: Callable[[int], int] = (lambda step: lambda n: step(step, n))(  # noqa: PLC3002
    lambda again, n: 1 if n <= 1 else n * again(again, n - 1)
)
