import recursion


def test_digit_sum() -> None:
    assert recursion.digit_sum(0) == 0
    assert recursion.digit_sum(7) == 7
    assert recursion.digit_sum(10) == 1
    assert recursion.digit_sum(98765) == 35


def test_power() -> None:
    assert recursion.power(2, 0) == 1
    assert recursion.power(2, 10) == 1024
    assert recursion.power(-3, 3) == -27
    assert recursion.power(7, 20) == 79792266297612001


def test_is_palindrome() -> None:
    assert recursion.is_palindrome("") is True
    assert recursion.is_palindrome("noon") is True
    assert recursion.is_palindrome("racecar") is True
    assert recursion.is_palindrome("roar") is False


def test_binary() -> None:
    assert recursion.binary(0) == "0"
    assert recursion.binary(1) == "1"
    assert recursion.binary(6) == "110"
    assert recursion.binary(1000) == "1111101000"


def test_flatten() -> None:
    assert recursion.flatten([]) == []
    assert recursion.flatten([1, 2, 3]) == [1, 2, 3]
    assert recursion.flatten([[1], [], [2, 3]]) == [1, 2, 3]
    assert recursion.flatten([1, [2, [3, [4]]], 5]) == [1, 2, 3, 4, 5]
