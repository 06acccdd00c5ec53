import pytest

from support.behaviour import check, variants

CASES = """
def total(lines):
    result = 0
    for line in lines:
        if line.get("price") is not None:
            if line["count"] > 0:
                result += line["price"] * line["count"]
    return result
== same: a loop becomes sum
def _counts(line):
    return line.get("price", None) is not None and not line["count"] <= 0
def total(lines):
    return sum(line["count"] * line["price"] for line in lines if _counts(line))
== same: a generator as a helper
def _priced(lines):
    for line in lines:
        if "price" not in line or line["price"] is None:
            continue
        yield line
def total(lines):
    result = 0
    for line in _priced(lines):
        result += line["price"] * line["count"] if line["count"] > 0 else 0
    return result
== differs: a bound is off by one
def total(lines):
    priced = [x for x in lines if x.get("price") is not None]
    return sum(x["price"] * x["count"] for x in priced if x["count"] > 1)
== differs: continue becomes break
def total(lines):
    result = 0
    for line in lines:
        if line.get("price") is None:
            break
        if line["count"] > 0:
            result += line["price"] * line["count"]
    return result
== differs: a parameter is renamed
def total(rows):
    priced = [x for x in rows if x.get("price") is not None]
    return sum(x["price"] * x["count"] for x in priced if x["count"] > 0)
-- old
def summary(visits):
    late = 0
    for visit in visits:
        if visit["minutes"] >= LIMIT:
            late += 1
    names = ["Mon", "Tue"]
    days = {name: 0 for name in names}
    for visit in visits:
        try:
            days[names[visit.day]] += 1
        except Exception:
            pass
    return late, days, [visit["room"] for visit in visits]
== differs: a fault that the old code swallows does not hide a changed bound
def summary(visits):
    late = len([visit for visit in visits if visit["minutes"] > LIMIT])
    names = ["Mon", "Tue"]
    days = {name: 0 for name in names}
    for visit in visits:
        try:
            days[names[visit.day]] += 1
        except Exception:
            pass
    return late, days, [visit["room"] for visit in visits]
== same: a loop beside a swallowed fault becomes a comprehension
def summary(visits):
    late = len([visit for visit in visits if visit["minutes"] >= LIMIT])
    names = ["Mon", "Tue"]
    days = {name: 0 for name in names}
    for visit in visits:
        try:
            days[names[visit.day]] += 1
        except Exception:
            pass
    return late, days, [visit["room"] for visit in visits]
-- old
def describe(row):
    if not row.shown:
        return None
    size = row.count + 1
    try:
        None.name
    except Exception:
        pass
    return size, 1 if row.owner else 0, row.owner.name
== unknown: code that runs only beside a swallowed fault is not covered
def describe(row):
    if not row.shown:
        return None
    size = row.count + 2
    try:
        None.name
    except Exception:
        pass
    return size, 1 if row.owner else 0, row.owner.name
-- old
def label(status):
    if status == "new":
        return "fresh"
    elif status in ("paid", "sent"):
        return f"was {status}"
    return None
== same: a chain becomes a table
_LABELS = {"new": "fresh", "paid": "was paid", "sent": "was " + "sent"}
def label(status):
    return _LABELS.get(status)
== same: a chain becomes a match
def label(status):
    match status:
        case "new":
            return "fresh"
        case "paid" | "sent":
            return "was %s" % status
        case _:
            return None
== differs: the table lacks an entry
_LABELS = {"new": "fresh", "paid": "was paid"}
def label(status):
    return _LABELS.get(status)
== differs: the table has no default
_LABELS = {"new": "fresh", "paid": "was paid", "sent": "was sent"}
def label(status):
    return _LABELS[status]
== differs: a constant is used above its definition
_LABELS = {"new": _FRESH, "paid": "was paid", "sent": "was sent"}
_FRESH = "fresh"
def label(status):
    return _LABELS.get(status)
-- old
import json
def load(path, log):
    try:
        with open(path) as file:
            data = json.loads(file.read())
    except (OSError, ValueError) as error:
        log.warning(f"can't read {path}: {error}")
        return {}
    finally:
        release(path)
    return data
== same: the body of a try moves to a helper
from json import loads
def _read(path):
    with open(path) as file:
        return loads(file.read())
def load(path, log):
    try:
        return _read(path)
    except (ValueError, OSError) as problem:
        log.warning("can't read %s: %s", path, problem)
        return dict()
    finally:
        release(path)
== differs: a call leaves the try
import json
def load(path, log):
    try:
        with open(path) as file:
            text = file.read()
    except (OSError, ValueError) as error:
        log.warning(f"can't read {path}: {error}")
        return {}
    finally:
        release(path)
    return json.loads(text)
== differs: a handler catches more
import json
def load(path, log):
    try:
        with open(path) as file:
            return json.loads(file.read())
    except Exception as error:
        log.warning(f"can't read {path}: {error}")
        return {}
    finally:
        release(path)
-- old
async def pay(order, account):
    if account.blocked:
        return None
    await charge(account, order.total)
    account.paid = True
    return order.id
== same: an async helper
async def _settle(account, amount):
    await charge(account, amount)
    account.paid = True
async def pay(order, account):
    if not account.blocked:
        await _settle(account, order.total)
        return order.id
== differs: a helper is not awaited
async def _settle(account, amount):
    await charge(account, amount)
    account.paid = True
async def pay(order, account):
    if not account.blocked:
        _settle(account, order.total)
        return order.id
== differs: a write comes before the call
async def pay(order, account):
    if not account.blocked:
        account.paid = True
        await charge(account, order.total)
        return order.id
== differs: an early return stays in the helper
def _check(account):
    if account.blocked:
        return None
async def pay(order, account):
    _check(account)
    await charge(account, order.total)
    account.paid = True
    return order.id
-- old
def create(db, user):
    db.save(user)
    notify(user.id)
== unknown: a read moves above the call that may set it
def create(db, user):
    number = user.id
    db.save(user)
    notify(number)
-- old
import time
def options(given):
    chosen = {"retries": 3, "started": time.time()}
    chosen.update(given)
    return chosen
== same: update becomes a spread
import time
_DEFAULTS = {"retries": 3}
def options(given):
    return {**_DEFAULTS, "started": time.time(), **given}
== differs: a hoisted dict is changed
import time
_DEFAULTS = {"retries": 3}
def options(given):
    chosen = _DEFAULTS
    chosen["started"] = time.time()
    chosen.update(given)
    return chosen
== differs: the clock is read as the file loads
import time
_DEFAULTS = {"retries": 3, "started": time.time()}
def options(given):
    return {**_DEFAULTS, **given}
-- old
def stats(rows):
    good, names = 0, []
    for row in rows:
        if row.ok:
            good += 1
            names.append(row.name.lower())
    return good, sorted(names)[:3]
== same: a dataclass holds the state
from dataclasses import dataclass, field
@dataclass
class _Tally:
    good: int = 0
    names: list = field(default_factory=list)
    def add(self, row):
        self.good += 1
        self.names.append(row.name.lower())
def stats(rows):
    tally = _Tally()
    for row in filter(lambda row: row.ok, rows):
        tally.add(row)
    return tally.good, sorted(tally.names)[:3]
== differs: a slice is longer
def stats(rows):
    names = [row.name.lower() for row in rows if row.ok]
    return len(names), sorted(names)[:4]
== differs: a generator is used twice
def stats(rows):
    names = (row.name.lower() for row in rows if row.ok)
    return len(list(names)), sorted(names)[:3]
== differs: the order is reversed
def stats(rows):
    names = [row.name.lower() for row in rows if row.ok]
    return len(names), sorted(names, reverse=True)[:3]
-- old
class Store:
    def find(self, key):
        if key in self.cache:
            return self.cache[key]
        self.cache[key] = self.fetch(key.strip())
        return self.cache[key]
    def fetch(self, key):
        return self.db.query(key)
== same: a static method and a method as helpers
class Store:
    def find(self, key):
        if key not in self.cache:
            self._fill(key)
        return self.cache[key]
    def _fill(self, key):
        self.cache[key] = self.fetch(Store._clean(key))
    @staticmethod
    def _clean(key):
        return key.strip()
    def fetch(self, key):
        return self.db.query(key)
== same: a method moves to a mixin in another file
from fetching import Fetching
class Store(Fetching):
    def find(self, key):
        if key in self.cache:
            return self.cache[key]
        self.cache[key] = self.fetch(key.strip())
        return self.cache[key]
#- fetching.py
class Fetching:
    def fetch(self, key):
        return self.db.query(key)
== same: a method is renamed
class Store:
    def find(self, key):
        if key in self.cache:
            return self.cache[key]
        self.cache[key] = self.load(key.strip())
        return self.cache[key]
    def load(self, key):
        return self.db.query(key)
== differs: a static helper lacks its decorator
class Store:
    def find(self, key):
        if key not in self.cache:
            self.cache[key] = self.fetch(self._clean(key))
        return self.cache[key]
    def _clean(key):
        return key.strip()
    def fetch(self, key):
        return self.db.query(key)
== unknown: the state moves to another object
class _Cache:
    def __init__(self):
        self.entries = {}
class Store:
    def __init__(self):
        self._memo = _Cache()
    def find(self, key):
        if key not in self._memo.entries:
            self._memo.entries[key] = self.fetch(key.strip())
        return self._memo.entries[key]
    def fetch(self, key):
        return self.db.query(key)
== unknown: a method that a framework may call is added
class Store:
    def find(self, key):
        if key in self.cache:
            return self.cache[key]
        self.cache[key] = self.fetch(key.strip())
        return self.cache[key]
    def fetch(self, key):
        return self.db.query(key)
    def __len__(self):
        return 0
-- old
import logging
logger = logging.getLogger(__name__)
count = 0
def refund(user, amount):
    global count
    count += 1
    logger.info("refund")
    send(user.email, amount)
#- notes.py
def note(user, amount):
    send(user.email, amount)
== same: an unchanged copy is called
import logging
import notes
logger = logging.getLogger(__name__)
count = 0
def refund(user, amount):
    global count
    count += 1
    logger.info("refund")
    notes.note(user, amount=amount)
== same: code moves to a file with its own logger
import logging
from mail import mail
logger = logging.getLogger(__name__)
count = 0
def refund(user, amount):
    global count
    count += 1
    mail(user, amount)
#- mail.py
import logging
logger = logging.getLogger(__name__)
def mail(user, amount):
    logger.info("refund")
    send(user.email, amount)
== differs: a helper lacks the global declaration
import logging
logger = logging.getLogger(__name__)
count = 0
def _count():
    count += 1
def refund(user, amount):
    _count()
    logger.info("refund")
    send(user.email, amount)
== differs: a helper counts in another file's variable
import logging
from mail import tally
logger = logging.getLogger(__name__)
count = 0
def refund(user, amount):
    tally()
    logger.info("refund")
    send(user.email, amount)
#- mail.py
count = 0
def tally():
    global count
    count += 1
-- old
from a import rate
def _scaled(amount):
    return rate(amount)
def price(amount):
    return _scaled(amount) + 1
#- a.py
from b import lookup
def rate(amount):
    return lookup(amount) * 2
#- b.py
def lookup(amount):
    return fetch(amount)
def rate(amount):
    return lookup(amount) * 3
== same: a wrapper is removed
from a import rate
def price(amount):
    return rate(amount) + 1
== same: an import moves into the function
def _scaled(amount):
    from a import rate
    return rate(amount)
def price(amount):
    return _scaled(amount) + 1
== same: work moves from a private function to its caller
from a import rate
def _scaled(amount):
    return rate(amount) + 1
def price(amount):
    return _scaled(amount)
== differs: only an import changes
from b import rate
def _scaled(amount):
    return rate(amount)
def price(amount):
    return _scaled(amount) + 1
-- old
def main():
    print("start")
if __name__ == "__main__":
    main()
== unknown: a helper is defined below the code that runs it
def main():
    _start()
if __name__ == "__main__":
    main()
def _start():
    print("start")
== differs: a statement is added to the top level
def main():
    print("start")
main()
if __name__ == "__main__":
    main()
-- old
@router.get("/items")
def items(limit=10):
    return fetch(limit)
== differs: a default changes
@router.get("/items")
def items(limit=20):
    return fetch(limit)
== differs: the decorator ends up on the helper
@router.get("/items")
def _fetch(limit):
    return fetch(limit)
def items(limit=10):
    return fetch(limit)
-- old
def drain(queue):
    while True:
        job = queue.take()
        if job is None:
            break
        job.run()
== same: an open-ended loop
def drain(queue):
    while (job := queue.take()) is not None:
        job.run()
== differs: the loop stops after one item
def drain(queue):
    job = queue.take()
    if job is not None:
        job.run()
-- old
def spin(n):
    while True:
        n += 1
== unknown: it never ends
def spin(n):
    while True:
        n = n + 1
-- old
def grow(text):
    for _ in range(10**9):
        text = "ab" * 10**9 + str(9 ** 9 ** 9)
    return text
== unknown: its values are huge
def grow(text):
    for _ in range(10**9):
        text = "ab" * 10**9 + str(9 ** 9 ** 8)
    return text
-- old
def mass(dist, low, high):
    log(dist)
    return dist.cdf(high) - dist.cdf(low) if low > 1 else 0
== same: a method and an operator as values
import operator
def _between(cdf, low, high):
    return operator.sub(cdf(high), cdf(low)) if operator.gt(low, 1) else 0
def mass(dist, low, high):
    log(dist)
    return _between(dist.cdf, low, high)
-- old
def icon(name, days):
    if not name:
        return "none"
    if name:
        show(name)
    if days < 0:
        return "day" if abs(days) == 1 else "days"
== same: a repeated test is dropped
def _unit(count):
    return "day" if count == 1 else "days"
def icon(name, days):
    if not name:
        return "none"
    show(name)
    if days < 0:
        return _unit(abs(days))
-- old
def check(items):
    total = 0
    for item in items:
        total += 1
    if total > 500:
        alert()
== unknown: a changed branch is out of reach
def check(items):
    total = 0
    for item in items:
        total += 1
    if total > 600:
        alert()
-- old
def pick(wanted, choices):
    if wanted in set(choices):
        return wanted
    raise ValueError(f"{wanted} is not one of {choices}")
== same: a list is searched in place of its set, and a template is filled in
def pick(wanted, choices):
    if wanted not in choices:
        raise ValueError("{} is not one of {all}".format(wanted, all=choices))
    return wanted
== differs: the list is searched for something else
def pick(wanted, choices):
    if wanted.name not in choices:
        raise ValueError(f"{wanted} is not one of {choices}")
    return wanted
== differs: the fields of a template are swapped
def pick(wanted, choices):
    if wanted not in choices:
        raise ValueError("{1} is not one of {0}".format(wanted, choices))
    return wanted
-- old
def merged(first, name):
    result = dict(first)
    result["code"] = "[1m"
    if name.startswith("x-"):
        result["name"] = name[2:]
    return result
== same: a union, a number in a template, and a removed prefix
def merged(first, name):
    more = {"name": name.removeprefix("x-")} if name.startswith("x-") else {}
    return first | {"code": "[%dm" % 1, **more}
== differs: the union has its sides swapped
def merged(first, name):
    more = {"name": name[2:]} if name.startswith("x-") else {}
    return {"code": "[1m", **more} | first
== differs: a suffix is removed in place of a prefix
def merged(first, name):
    more = {"name": name.removesuffix("x-")} if name.startswith("x-") else {}
    return first | {"code": "[1m", **more}
-- old
def added(first, second):
    total = dict(first)
    for key, value in second.items():
        total[key] = add(total[key], value) if key in total else value
    return total
== same: the keys of a mapping are distinct
def added(first, second):
    return first | {k: add(first[k], v) if k in first else v for k, v in second.items()}
-- old
def send(text, /):
    write(text)
def greet(name):
    send(name)
== differs: a positional-only parameter is given by name
def send(text, /):
    write(text)
def greet(name):
    send(text=name)
"""

STORE = """
class Store:
    def put(self, key, value, retries=3, *, index=None):
        while True:
            self.backend.write(key, value, retries, index)

    def save(self, item):
        self.put(ARGUMENTS)
"""


@pytest.mark.parametrize(
    ("verdict", "arguments"),
    [
        ("same", "item.key, item"),
        ("same", "item.key, item, 3, index=None"),
        ("same", "item.key, retries=3, value=item"),
        ("differs", "item, item.key"),
        ("differs", "item.key, item, 4"),
        ("differs", "item.key, item, index=0"),
    ],
)
def test_arguments_are_matched_to_the_parameters_of_an_unchanged_method(verdict, arguments):
    old = STORE.replace("ARGUMENTS", "value=item, key=item.key")
    check(verdict, old, STORE.replace("ARGUMENTS", arguments))


@pytest.mark.parametrize(("verdict", "old", "new"), variants(CASES))
def test_verdict(verdict, old, new):
    check(verdict, old, new)
