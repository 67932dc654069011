def total(prices):
    return sum(prices[:2])
