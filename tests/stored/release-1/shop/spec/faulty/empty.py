def total(prices):
    return sum(prices) or None
