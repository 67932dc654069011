import unittest

import recursion
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner


class Recursion(unittest.TestCase):
    @weight(1)
    def test_digit_sum(self) -> None:
        self.assertEqual(recursion.digit_sum(0), 0)
        self.assertEqual(recursion.digit_sum(7), 7)
        self.assertEqual(recursion.digit_sum(10), 1)
        self.assertEqual(recursion.digit_sum(98765), 35)

    @weight(1)
    def test_power(self) -> None:
        self.assertEqual(recursion.power(2, 0), 1)
        self.assertEqual(recursion.power(2, 10), 1024)
        self.assertEqual(recursion.power(-3, 3), -27)
        self.assertEqual(recursion.power(7, 20), 79792266297612001)

    @weight(1)
    def test_is_palindrome(self) -> None:
        self.assertEqual(recursion.is_palindrome(""), True)
        self.assertEqual(recursion.is_palindrome("noon"), True)
        self.assertEqual(recursion.is_palindrome("racecar"), True)
        self.assertEqual(recursion.is_palindrome("roar"), False)

    @weight(1)
    def test_binary(self) -> None:
        self.assertEqual(recursion.binary(0), "0")
        self.assertEqual(recursion.binary(1), "1")
        self.assertEqual(recursion.binary(6), "110")
        self.assertEqual(recursion.binary(1000), "1111101000")

    @weight(1)
    def test_flatten(self) -> None:
        self.assertEqual(recursion.flatten([]), [])
        self.assertEqual(recursion.flatten([1, 2, 3]), [1, 2, 3])
        self.assertEqual(recursion.flatten([[1], [], [2, 3]]), [1, 2, 3])
        self.assertEqual(recursion.flatten([1, [2, [3, [4]]], 5]), [1, 2, 3, 4, 5])


JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Recursion))
