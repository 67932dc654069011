import check50
import check50.py


def expect(got: object, expected: object) -> None:
    if got != expected:
        raise check50.Mismatch(repr(expected), repr(got))


@check50.check()
def digit_sum() -> None:
    """digit_sum"""
    recursion = check50.py.import_("recursion.py")
    expect(recursion.digit_sum(0), 0)
    expect(recursion.digit_sum(7), 7)
    expect(recursion.digit_sum(10), 1)
    expect(recursion.digit_sum(98765), 35)


@check50.check()
def power() -> None:
    """power"""
    recursion = check50.py.import_("recursion.py")
    expect(recursion.power(2, 0), 1)
    expect(recursion.power(2, 10), 1024)
    expect(recursion.power(-3, 3), -27)
    expect(recursion.power(7, 20), 79792266297612001)


@check50.check()
def is_palindrome() -> None:
    """is_palindrome"""
    recursion = check50.py.import_("recursion.py")
    expect(recursion.is_palindrome(""), True)
    expect(recursion.is_palindrome("noon"), True)
    expect(recursion.is_palindrome("racecar"), True)
    expect(recursion.is_palindrome("roar"), False)


@check50.check()
def binary() -> None:
    """binary"""
    recursion = check50.py.import_("recursion.py")
    expect(recursion.binary(0), "0")
    expect(recursion.binary(1), "1")
    expect(recursion.binary(6), "110")
    expect(recursion.binary(1000), "1111101000")


@check50.check()
def flatten() -> None:
    """flatten"""
    recursion = check50.py.import_("recursion.py")
    expect(recursion.flatten([]), [])
    expect(recursion.flatten([1, 2, 3]), [1, 2, 3])
    expect(recursion.flatten([[1], [], [2, 3]]), [1, 2, 3])
    expect(recursion.flatten([1, [2, [3, [4]]], 5]), [1, 2, 3, 4, 5])
