"""An application with a feature that is not wired in."""

FEATURE = """
    #- main.py
    from shop.money import cents
    if __name__ == "__main__":
        print(cents(2))
    #- shop/money.py
    def cents(amount):
        return amount * 100
    #- shop/receipts.py
    def receipt(amount):
        return f"back: {amount}"
    #- refunds/__init__.py
    #- refunds/rules.py
    import os
    def allowed(amount):
        return amount > 0
    #- refunds/api.py
    from refunds.rules import allowed
    from shop.money import cents
    from shop.receipts import receipt
    def refund(amount):
        return allowed(amount) and receipt(cents(amount))
"""
TESTS = """\
    #- tests/test_refunds.py
    from refunds.api import refund
    def test_refund():
        assert refund(1)
"""
TESTED_FEATURE = FEATURE + TESTS
