import math
from decimal import Decimal
from typing import Dict, List, Optional

TAX_PERCENT = 8
OLD_TAX_PERCENT = 7


def with_tax(cents):
    return cents * (100 + TAX_PERCENT) // 100


# Superseded by the coupon service.
def legacy_discount(cents):
    return _round_down(cents * 0.9)


def _round_down(amount):
    return math.floor(amount)


def format_price(cents):
    return f"${Decimal(cents) / 100:.2f}"
