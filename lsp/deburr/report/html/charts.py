"""The trend and the import cycles, as drawings."""

from collections.abc import Callable, Iterator, Sequence
from os.path import commonpath

from deburr.core.finding import Finding
from deburr.ledger.history import ScorePoint, StoredPair, Totals
from deburr.report.html.markup import Markup, tag

_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 530, 12, 138
_MAX_MODULES, _LONGEST_LABEL = 10, 38
_STEP, _BOX_WIDTH, _BOX_HEIGHT = 44, 296, 24


def trend(points: Sequence[ScorePoint], title: str, pick: Callable[[Totals], StoredPair]) -> Markup:
    """One step for each snapshot, since old ones are thinned."""
    pairs = [pick(point.totals) for point in points]
    values = [value for pair in pairs for value in (pair.lenient, pair.strict)]
    low, high = (min(values), max(values)) if len(set(values)) > 1 else (0.0, values[0] or 1)

    def height(value: float) -> float:
        return _BOTTOM - (value - low) / (high - low) * (_BOTTOM - _TOP)

    steps = len(points) - 1
    xs = [_LEFT + (_RIGHT - _LEFT) * (at / steps if steps else 0.5) for at in range(len(points))]
    times = [f"{point.time.astimezone():%Y-%m-%d %H:%M}" for point in points]
    parts = []
    for value in (low, (low + high) / 2, high):
        parts.append(tag("line.grid", x1=_LEFT, x2=_RIGHT, y1=height(value), y2=height(value)))
        parts.append(tag("text.end", f"{value:.1f}", x=_LEFT - 8, y=height(value) + 4))
    for name in ("lenient", "strict"):
        series = [getattr(pair, name) for pair in pairs]
        line = " ".join(f"{x:.1f},{height(y):.1f}" for x, y in zip(xs, series, strict=True))
        parts.append(tag(f"polyline.{name}", points=line))
        parts += (
            tag(f"circle.{name}", tag("title", f"{time}: {name} {y:g}"), cx=x, cy=height(y), r=3)
            for x, y, time in zip(xs, series, times, strict=True)
        )
    parts.append(tag("text", times[0], x=_LEFT, y=_BOTTOM + 20))
    parts.append(tag("text.end", times[-1] if steps else "", x=_RIGHT, y=_BOTTOM + 20))
    chart = tag("svg.trend", parts, viewBox="0 0 540 164", role="img", aria_label=title)
    return tag("figure.card", tag("figcaption", title), chart)


def cycle(finding: Finding) -> Markup:
    """The shortest ring through the finding's file: each module imports the one below."""
    paths = [finding.file, *(place.file for place in finding.related)]
    folder = commonpath([path.rpartition("/")[0] for path in paths])
    labels = [path.removeprefix(f"{folder}/") for path in paths]
    if len(labels) > _MAX_MODULES:
        labels[_MAX_MODULES - 1 :] = [f"{len(labels) - _MAX_MODULES + 1} more"]
    knot = f", among {finding.count} that import each other" if finding.count > len(paths) else ""
    size = f"0 0 {_BOX_WIDTH + 44} {len(labels) * _STEP - 16}"
    caption = tag("figcaption", f"{folder or '.'}/", tag("small", f" {len(paths)} modules{knot}"))
    drawing = tag("svg.cycle", _ring(labels), viewBox=size, role="img", aria_label=finding.message)
    return tag("figure.card", caption, drawing)


def _ring(labels: Sequence[str]) -> Iterator[Markup]:
    middle = _BOX_WIDTH // 2
    right = _BOX_WIDTH + 1
    for number, label in enumerate(labels):
        top = number * _STEP + 2
        short = label if len(label) <= _LONGEST_LABEL else f"…{label[1 - _LONGEST_LABEL :]}"
        yield tag("rect", x=1, y=top, width=_BOX_WIDTH, height=_BOX_HEIGHT, rx=6)
        yield tag("text", tag("title", label), short, x=middle, y=top + 16)
        if number:
            yield tag("path", d=f"M{middle} {top - 20}v19m-4 -6l4 6l4 -6")
    last = (len(labels) - 1) * _STEP
    yield tag("path.back", d=f"M{right} {last + 14}c46 0 46 {-last} 1 {-last}m7 -4l-7 4l6 5")
