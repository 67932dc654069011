"""Homework 3: recursion.

Try the examples with: python3 -m doctest hw3.py
"""


def g(n):
    """Q1. Compute G(n) by recursion.

    G(n) is n up to 3, and G(n - 1) + 2 G(n - 2) + 3 G(n - 3) from there on.

    >>> g(3)
    3
    >>> g(5)
    22
    """


def g_iter(n):
    """Q1. Compute G(n) with a loop: no recursion, and no call to g.

    >>> g_iter(3)
    3
    >>> g_iter(5)
    22
    """


def continued_frac(n_term, d_term, k):
    """Q2. Evaluate N(1) / (D(1) + N(2) / (D(2) + ... + N(k) / D(k))).

    N is n_term and D is d_term. Use recursion, in a helper if you like, and no while loop.

    >>> round(continued_frac(lambda x: 1, lambda x: 1, 8), 3)
    0.618
    >>> round(continued_frac(lambda x: x, lambda x: x, 4), 6)
    0.578947
    """


def tower_of_hanoi(n, start, end):
    """Q3. Print the shortest way to carry n disks from rod start to rod end.

    The rods are numbered 1, 2 and 3, and any two of them may be start and end.

    >>> tower_of_hanoi(2, 1, 3)
    Move 1 disk from rod 1 to rod 2
    Move 1 disk from rod 1 to rod 3
    Move 1 disk from rod 2 to rod 3
    """


def part_help(m, k):
    """Q4. Count the ways to write m as a sum with no part below k, ignoring order.

    Use tree recursion.

    >>> part_help(3, 2)
    1
    >>> part_help(3, 1)
    3
    """


def part(n):
    """Q4. Count all partitions of n, by way of part_help.

    >>> part(5)
    7
    >>> part(7)
    15
    """


# Q5, a bonus. Replace None with one expression, built from lambdas, calls and conditionals,
# so that fact(5) is 120. It may not mention the name fact or import a factorial.
fact = None
