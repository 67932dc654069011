class InsufficientFunds(Exception):
    pass


class BadAmount(ValueError):
    pass


def positive(amount):
    if amount < 1:
        raise BadAmount(amount)
    return amount


class Account:
    def __init__(self, balance=0):
        self.entries = [positive(balance)] if balance else []

    @property
    def balance(self):
        return sum(self.entries)

    def deposit(self, amount):
        self.entries.append(positive(amount))

    def withdraw(self, amount):
        if positive(amount) > self.balance:
            raise InsufficientFunds
        self.entries.append(-amount)

    def transfer(self, other, amount):
        self.withdraw(amount)
        other.entries.append(amount)
