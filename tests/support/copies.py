"""Functions to copy, and what the detectors of copies make of a workspace."""

from support.annotated import snapshot_of, split_files

ACROSS = ("duplicate-code", "leftover-version", "repo-clutter")

TOTAL = '''\
def total(order, rates):
    """Sums up an order."""
    amount = 0
    for item in order.items:
        if item.quantity > 0 and not item.cancelled:
            amount += item.price * item.quantity - item.discount
    if order.coupon and order.coupon.is_valid():
        amount -= order.coupon.value(amount)
    rate = rates.get(order.country, 1)
    if amount < 0:
        raise ValueError("negative total")
    return round(amount * rate, 2)
'''
REPORT = """\
def report(rows, out):
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows)]
    while widths and sum(widths) > out.columns:
        widths.pop()
    try:
        for number, row in enumerate(sorted(rows), 1):
            cells = (str(cell).ljust(width) for cell, width in zip(row, widths))
            out.write(f"{number} " + " | ".join(cells))
            if number % out.height == 0 or row is rows[-1]:
                out.flush()
    except OSError as error:
        with open(out.log_path, "a") as log:
            log.write(repr(error) + out.newline)
        return False
    return len(rows) > 0
"""


def found_in(files, detector, **settings):
    files = split_files(files) if isinstance(files, str) else files
    snapshot = snapshot_of(files, ACROSS, **settings)
    assert not any(detection.crashed for detection in snapshot.detections.values())
    assert not any(facts.problem for facts in snapshot.facts.values())
    return [f for f in snapshot.findings if f.detector == detector and f.actionable]
