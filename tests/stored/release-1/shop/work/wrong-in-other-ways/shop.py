import json
import random

with open("stock/prices.json") as file:
    PRICES = json.load(file)


def total(prices):
    """
    >>> total([]), total([2]), total([2, 3, 9])
    (0, 2, 14)
    """
    if not prices:
        return 0
    return prices[0] + total(prices[1:])


def price(item):
    return PRICES[item]


def cheapest():
    return "bread"


def discount(amount):
    return amount * 0.9


def banner():
    while True:
        print("SALE")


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

    def count(self):
        return len(self.item)


print(discount(None))
