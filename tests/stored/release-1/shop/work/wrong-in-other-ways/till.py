import sys

import shop

PROMPT = "Item? "


def main():
    """Adds up an order and writes its receipt."""
    if sys.argv[1:]:
        sys.exit("Usage: till.py")
    items = []
    while True:
        try:
            item = input(PROMPT)
        except EOFError:
            item = ""
        if not item:
            break
        items.append(item)
    print("Total:", shop.total([shop.price(item) for item in items]))
    with open("receipt.txt", "w") as receipt:
        print(*items, sep="\n", file=receipt)
    print("closing", file=sys.stderr)


if __name__ == "__main__":
    main()
