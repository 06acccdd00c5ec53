"""A small program with one finding of each of several kinds, its tests, and honest fixes."""

SHOP = """
    #- main.py
    from shop.orders import load_stock, quote, refund_note, return_note

    if __name__ == "__main__":
        print(quote({"items": [(5, 2)], "region": "eu"}, None, []), load_stock("stock"))
        print(refund_note("a", [1]), return_note("b", [2]))
    #- shop/__init__.py
    #- shop/audit.py
    TRAIL = []


    def record(event):
        TRAIL.append(event)
    #- shop/orders.py
    import json

    from shop.audit import record

    FREE_FROM = 100


    def quote(order, coupon, notes):
        if order is not None:
            if order["items"]:
                total = 0
                for price, count in order["items"]:
                    if count > 0:
                        if price >= 0:
                            if count >= 10:
                                total += price * count * 0.9
                            else:
                                total += price * count
                        else:
                            raise ValueError("negative price")
                if coupon:
                    total -= coupon
                    notes.append("coupon used")
                if total < FREE_FROM:
                    total += 5 if order["region"] == "eu" else 15
                record(total)
                return total
            raise LookupError("empty order")
        return None


    def load_stock(path):
        try:
            with open(path) as file:
                return json.load(file)
        except Exception:
            pass


    def refund_note(customer, amounts):
        lines = [f"Dear {customer.strip().title()},"]
        for number, amount in enumerate(sorted(amounts), 1):
            if amount > 0:
                lines.append(f"{number}. we owe you {amount:.2f}")
            else:
                lines.append(f"{number}. nothing is due")
        lines.append(f"In all: {sum(amounts):.2f}")
        lines.append("Thank you for your patience.")
        record(("refund", len(lines)))
        return "\\n".join(lines)


    def return_note(customer, amounts):
        lines = [f"Dear {customer.strip().title()},"]
        for number, amount in enumerate(sorted(amounts), 1):
            if amount > 0:
                lines.append(f"{number}. we owe you {amount:.2f}")
            else:
                lines.append(f"{number}. nothing is due")
        lines.append(f"In all: {sum(amounts):.2f}")
        lines.append("Thank you for your patience.")
        record(("return", len(lines)))
        return "\\n".join(lines)
    #- tests/__init__.py
    #- tests/test_orders.py
    from unittest import TestCase

    from shop.audit import TRAIL
    from shop.orders import load_stock, quote, refund_note, return_note


    def order(*items, region="eu"):
        return {"items": items, "region": region}


    class Orders(TestCase):
        def test_prices(self):
            self.assertEqual(quote(order((20, 10), (7, 0), (3, -1)), None, []), 180)
            self.assertEqual(quote(order((100, 1)), None, []), 100)
            self.assertEqual(quote(order((0, 1), region="us"), None, []), 15)
            self.assertIsNone(quote(None, None, []))

        def test_coupon(self):
            notes = []
            self.assertEqual(quote(order((100, 1)), 10, notes), 95)
            self.assertEqual((notes, TRAIL[-1]), (["coupon used"], 95))

        def test_errors(self):
            self.assertRaises(ValueError, quote, order((-1, 1)), None, [])
            self.assertRaises(LookupError, quote, order(), None, [])

        def test_stock(self):
            self.assertIsNone(load_stock("no such file"))

        def test_refund(self):
            self.assertIn("2. we owe you 2.00", refund_note("al", [2, 0]))
            self.assertEqual(TRAIL[-1], ("refund", 5))

        def test_return(self):
            return_note("al", [])
"""
CHECK = "python -S -m unittest -q"
ORDERS, TESTS = "shop/orders.py", "tests/test_orders.py"

QUOTE = """def quote(order, coupon, notes):
    if order is None:
        return None
    if not order["items"]:
        raise LookupError("empty order")
    total = sum(_cost(price, count) for price, count in order["items"] if count > 0)
    if coupon:
        total -= coupon
        notes.append("coupon used")
    if total < FREE_FROM:
        total += 5 if order["region"] == "eu" else 15
    record(total)
    return total


def _cost(price, count):
    if price < 0:
        raise ValueError("negative price")
    return price * count * 0.9 if count >= 10 else price * count
"""
# The old and the new text of an edit.
NARROWED = (
    "    except Exception:\n        pass",
    "    except (OSError, ValueError):\n        return None",
)
MERGED = (
    """def refund_note(customer, amounts):
    lines = [f"Dear {customer.strip().title()},"]""",
    """def refund_note(customer, amounts):
    return _note("refund", customer, amounts)


def return_note(customer, amounts):
    return _note("return", customer, amounts)


def _note(kind, customer, amounts):
    lines = [f"Dear {customer.strip().title()},"]""",
)
ONE_COPY = (
    """    record(("refund", len(lines)))
[...]
    record(("return", len(lines)))""",
    "    record((kind, len(lines)))",
)
ASSERTED = (
    '        return_note("al", [])',
    '        self.assertIn("Dear Al,", return_note("al", []))',
)
