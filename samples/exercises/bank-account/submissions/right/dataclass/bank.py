from dataclasses import dataclass


class InsufficientFunds(RuntimeError):
    pass


@dataclass
class Account:
    balance: int = 0

    def __post_init__(self):
        if self.balance < 0:
            raise ValueError("No debts, please.")

    def change(self, sign, amount):
        if not amount > 0:
            raise ValueError("Not an amount.")
        if self.balance + sign * amount < 0:
            raise InsufficientFunds("Not enough money.")
        self.balance += sign * amount

    def deposit(self, amount):
        self.change(+1, amount)

    def withdraw(self, amount):
        self.change(-1, amount)

    def transfer(self, other, amount):
        self.change(-1, amount)
        other.change(+1, amount)


mine = Account(100)
mine.withdraw(30)
print(mine)
