import json
import random

with open("stock/prices.json") as file:
    PRICES = json.load(file)


def add_up(prices):
    """
    >>> add_up([]), add_up([2]), add_up([2, 3, 9])
    (0, 2, 14)
    """
    if not prices:
        return 0
    return prices[0] + add_up(prices[1:])


def price(item):
    return PRICES[item]


def cheapest():
    return min(reversed(PRICES), key=price)


def discount(amount):
    return amount * 0.9


def banner():
    print(">>> {{SALE}} <<now>>\n$ 2\n---\n\x1b[0m", end="")


def raffle():
    return random.randint(1, 3)


def is_lucky():
    return random.random() < 0.25


class Basket:
    def __init__(self):
        self.items = []

    def add(self, item):
        if not item:
            raise ValueError("no item")
        self.items.append(item)

    def size(self):
        return len(self.items)
