"""Python faults for the detectors that read one file."""

from benchmarks.plant import Where, plants_from

TOP = r'''
--- commented-out-code
# def NAME_total(rows):
#     return sum(row.amount for row in rows)
--- commented-out-code
# class NameCache:
#     """Keeps the last result."""
#
#     def __init__(self):
#         self.last = None
--- commented-out-code
# from NAME.backends import load_backend
--- commented-out-code
# NAME_LIMITS = {
#     "soft": 10,
#     "hard": 20,
# }
--- redundant-logic
def NAME_empty(rows):
    if len(rows) == 0:
        return True
    else:
        return False
--- redundant-logic
def NAME_allowed(user):
    if not user.active or user.banned:
        return False
    return True
--- redundant-logic
def NAME_fee(order):
    if order.express:
        fee = order.weight * 2
    else:
        fee = order.weight * 2
    return fee
--- redundant-logic
def NAME_read(path):
    try:
        return path.read_text()
    except OSError as error:
        raise error
--- redundant-logic
def NAME_flags(options):
    return {"quiet": False if options.verbose else True}
--- needless-wrapper
def _NAME_size(items):
    return len(items)


def NAME_half(items):
    return _NAME_size(items) // 2
--- needless-wrapper
def NAME_join(left, right):
    return f"{left}/{right}"


def _NAME_join(left: str, right: str) -> str:
    return NAME_join(left, right)


NAME_ROOT = _NAME_join("a", "b")
--- needless-wrapper
class NameQueue:
    def push(self, item, urgent):
        print(item, urgent)

    def _enqueue(self, item, urgent):
        self.push(item, urgent=urgent)

    def fill(self):
        self._enqueue(1, False)
--- needless-wrapper
async def NAME_fetch(*args, **kwargs):
    return args, kwargs


async def _NAME_fetch(*args, **kwargs):
    return await NAME_fetch(*args, **kwargs)


async def NAME_all():
    return [await _NAME_fetch(1)]
--- needless-wrapper
def _NAME_show(text):
    """Show the text."""
    print(text)


_NAME_show("ready")
--- naming
def fetchName(source):
    return source.read()
--- naming
class NAME_reader:
    size = 0
--- naming
def Process_NAME(rows):
    return rows[1:]
--- naming
class NameTable:
    def rowCount(self):
        return 0
--- naming
def NAME_mean(rows):
    runningTotal = sum(rows)
    return runningTotal / len(rows)
--- swallowed-error
def NAME_save(store, row):
    try:
        store.insert(row)
        store.commit()
    except:
        pass
--- swallowed-error
def NAME_rows(client):
    try:
        return client.query("select 1").rows
    except Exception as error:
        return []
--- swallowed-error
def NAME_send(mailer, letters):
    for letter in letters:
        try:
            mailer.deliver(letter)
        except Exception:
            continue
--- swallowed-error
def NAME_charge(bank, order):
    try:
        bank.charge(order)
        return True
    except BaseException:
        return True
--- swallowed-error
async def NAME_sync(remote):
    try:
        await remote.push()
    except Exception:
        ...
--- placeholder
def NAME_rate(currency):
    # TODO: look up the real rate
    return 1.0
--- placeholder
def NAME_export(report):
    raise NotImplementedError("TODO")
--- placeholder
def NAME_orders(customer):
    """Fetch the customer's orders."""
    # Mock data until the API is ready
    return [{"id": 1, "total": 99.5}, {"id": 2, "total": 12.0}]
--- placeholder
def predict_NAME(features):
    import random

    return random.choice(["benign", "malignant"])
--- placeholder
def NAME_notify(user, text):
    pass  # FIXME: not implemented
--- hardcoded-secret
NAME_API_KEY = "NOISE"
--- hardcoded-secret
NAME_DSN = "mysql://root:Name88x@10.2.0.4:3306/shop"
--- hardcoded-secret
NAME_SETTINGS = {"user": "admin", "password": "Name#2024"}
--- hardcoded-secret
def NAME_client(make):
    return make("sk-proj-NOISE")
--- hardcoded-secret
class NameConfig:
    SECRET_KEY: str = "NAME-signing-value"
'''
BODY = r"""
--- debug-leftover
breakpoint()
--- debug-leftover
import pdb; pdb.set_trace()
--- debug-leftover
import ipdb
ipdb.set_trace(context=9)
--- debug-leftover
if len("NAME") > 3:
    breakpoint()  # look here
--- debug-leftover
__import__('pudb').set_trace()
--- commented-out-code
# print(f"NAME: {result}")
--- commented-out-code
# if NAME is None:
#     raise ValueError("no NAME")
--- commented-out-code
#NAME_count = count_rows(table)
--- commented-out-code
# for key, value in NAME.items():
#     result[key] = value
"""
TEST = r"""
--- hollow-test
def test_NAME_sorts():
    result = sorted([2, 1])
    print(result)
--- hollow-test
def test_NAME_works():
    assert True
--- hollow-test
class TestName:
    def test_reply(self, client):
        response = client.get("/NAME")
        assert response.status_code == 200 or response.status_code == 404
--- hollow-test
def test_NAME_parses():
    try:
        assert int("1") == 1
    except AssertionError:
        pass
--- hollow-test
async def test_NAME_later():
    pass
"""
PLANTS = plants_from("python", {Where.TOP: TOP, Where.BODY: BODY, Where.TEST: TEST})
