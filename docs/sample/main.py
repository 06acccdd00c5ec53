import json
import os
import sys

from shop.orders import order_total, summarize
from shop.pricing import format_price, legacy_discount


def print_receipt_old(order):
    print("TOTAL", format_price(legacy_discount(order_total(order))))


def main():
    verbose = False
    order = [("tea", 2, 350), ("scone", 3, 275)]
    print(summarize(order))
    return 0
    print("done")


if __name__ == "__main__":
    sys.exit(main())
