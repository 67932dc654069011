known = {1: 1, 2: 2, 3: 3}

def g(n):
    if n not in known:
        known[n] = g(n-1) + 2*g(n-2) + 3*g(n-3)
    return known[n]

def g_iter(n):
    table = {1: 1, 2: 2, 3: 3}
    for i in range(4, n+1):
        table[i] = table[i-1] + 2*table[i-2] + 3*table[i-3]
    return table[n]

def continued_frac(n_term, d_term, k, i=1):
    if i > k:
        return 0
    return n_term(i) / (d_term(i) + continued_frac(n_term, d_term, k, i+1))

def towers_of_hanoi(n, start, end):
    if n == 0:
        return
    for rod in (1, 2, 3):
        if rod != start and rod != end:
            middle = rod
    towers_of_hanoi(n-1, start, middle)
    print('Move 1 disk from rod %d to rod %d' % (start, end))
    towers_of_hanoi(n-1, middle, end)

def part_help(m, k):
    if m == 0:
        return 1
    elif m < 0 or k > m:
        return 0
    with_k = part_help(m-k, k)
    without_k = part_help(m, k+1)
    return with_k + without_k

def part(n):
    return part_help(n, 1)

def fact_maker():
    return (lambda f: (lambda x: f(lambda v: x(x)(v)))(lambda x: f(lambda v: x(x)(v))))(
        lambda rec: lambda n: 1 if n == 0 else n * rec(n-1))
