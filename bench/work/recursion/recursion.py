def digit_sum(number: int) -> int:
    if number < 10:
        return number
    return number % 10 + digit_sum(number // 10)


def power(base: int, exponent: int) -> int:
    if exponent == 0:
        return 1
    return base * power(base, exponent - 1)


def is_palindrome(word: str) -> bool:
    if len(word) < 2:
        return True
    return word[0] == word[-1] and is_palindrome(word[1:-1])


def binary(number: int) -> str:
    if number < 2:
        return str(number)
    return binary(number // 2) + str(number % 2)


def flatten(items: list) -> list:
    if not items:
        return []
    head = flatten(items[0]) if isinstance(items[0], list) else [items[0]]
    return head + flatten(items[1:])
