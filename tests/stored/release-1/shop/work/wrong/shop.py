import json
import random

with open("stock/prices.json") as file:
    PRICES = json.load(file)


def total(prices):
    return sum(prices[:1])


def price(item):
    return PRICES[item]


def cheapest():
    return min(PRICES, key=price)


def discount(amount):
    return amount - 2


def banner():
    print(">>> {{SALE}} <<now>>\n$ 2\n---\n\x1b[0m", end="")


def raffle():
    return random.randint(1, 4)


def is_lucky():
    return random.random() < 0.75


class Basket:
    def __init__(self):
        self.items = []

    def add(self, item):
        if not item:
            raise ValueError("empty")
        self.items.append(item)

    def count(self):
        return len(self.items)
