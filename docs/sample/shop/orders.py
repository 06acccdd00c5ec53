from datetime import datetime

from shop.pricing import format_price, with_tax


class OrderValidatorV2:
    """Validates an order."""

    def validate(self, order):
        return all(quantity > 0 for _, quantity, _ in order)


def order_total(order):
    return with_tax(sum(quantity * price for _, quantity, price in order))


def summarize(order):
    lines = [f"{quantity} x {name}" for name, quantity, _ in order]
    count = len(lines)
    lines.pop(0)  # the first line is shown by the till
    try:
        total = format_price(order_total(order))
    except ValueError as error:
        total = "unknown"
    return f"{', '.join(lines)}: {total}"
