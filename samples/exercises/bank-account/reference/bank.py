"""A bank account. Amounts are whole cents, and a call that raises changes nothing."""


class InsufficientFunds(Exception):
    """An account holds less than was asked of it."""


class Account:
    """An account with a `balance`, which is never negative.

    >>> Account().balance
    0
    >>> Account(500).balance
    500
    >>> Account(-1)
    Traceback (most recent call last):
    ValueError: the opening balance is negative
    """

    def __init__(self, balance: int = 0) -> None:
        if balance < 0:
            raise ValueError("the opening balance is negative")
        self.balance = balance

    def deposit(self, amount: int) -> None:
        """Add the amount. Raise ValueError unless it is positive.

        >>> account = Account(500)
        >>> account.deposit(1)
        >>> account.balance
        501
        """
        if amount <= 0:
            raise ValueError("the amount must be positive")
        self.balance += amount

    def withdraw(self, amount: int) -> None:
        """Take the amount.

        Raise ValueError unless it is positive, and InsufficientFunds if it is over the balance.

        >>> account = Account(500)
        >>> account.withdraw(501)
        Traceback (most recent call last):
        bank.InsufficientFunds: short by 1
        """
        if amount <= 0:
            raise ValueError("the amount must be positive")
        if amount > self.balance:
            raise InsufficientFunds(f"short by {amount - self.balance}")
        self.balance -= amount

    def transfer(self, other: "Account", amount: int) -> None:
        """Move the amount to the other account. Raise as `withdraw` does."""
        self.withdraw(amount)
        other.deposit(amount)
