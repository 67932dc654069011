"""A helper module of the checkers, with data of its own."""

import json


def _order():
    with open("order.json") as file:
        return json.load(file)


def usual_order():
    return list(_order())


def cost(items):
    return sum(_order()[item] for item in items)
