import decimal, fractions, statistics
print(decimal.Decimal(1) / 7, fractions.Fraction(3, 9), statistics.median([3, 1, 2]))
