import unittest
class Case(unittest.TestCase):
    def test_fails(self):
        self.assertEqual(1, 2)
unittest.main()
