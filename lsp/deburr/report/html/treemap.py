"""Strict debt by folder and file, as nested rectangles whose areas are their debt."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from deburr.core.wording import counted
from deburr.ledger.ranking import is_probable_bug
from deburr.ledger.state import Entry
from deburr.report.html.markup import Markup, tag

_WIDTH, _HEIGHT = 1120.0, 440.0
_HEADER, _PADDING = 18, 2
# A smaller folder is drawn as one block, and a smaller block gets no label.
_LEAST_OPENED, _LEAST_LABELLED = (96, 64), (40, 16)
# A letter's usual width, and how many bold ones fit where one such does.
_LETTER, _BOLD_SHARE = 6.2, 0.9


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def is_at_least(self, size: tuple[int, int]) -> bool:
        return self.width >= size[0] and self.height >= size[1]


@dataclass
class _Node:
    path: str
    debt: float = 0
    findings: int = 0
    by_colour: Counter[str] = field(default_factory=Counter)
    children: dict[str, "_Node"] = field(default_factory=dict)


def _tree(entries: Iterable[Entry]) -> _Node:
    root = _Node("")
    for entry in entries:
        finding = entry.finding
        nodes = [root]
        *folders, name = finding.file.split("/")
        for step in (*(f"{folder}/" for folder in folders), name):
            nodes.append(nodes[-1].children.setdefault(step, _Node(nodes[-1].path + step)))
        colour = "bug" if is_probable_bug(finding) else f"t{finding.tier}"
        for node in nodes:
            node.debt += entry.strict_debt
            node.findings += 1
            node.by_colour[colour] += round(entry.strict_debt * 1000)
    return root


def squarified(sizes: Sequence[float], box: Box) -> Iterator[Box]:
    """`sizes` are positive, and the largest comes first. Rows go along the shorter side."""
    scale = box.width * box.height / sum(sizes)
    areas = [size * scale for size in sizes]
    start = 0
    while start < len(areas):
        side = max(min(box.width, box.height), 1e-9)
        end = start + 1
        while end < len(areas) and (
            _worst(areas[start : end + 1], side) <= _worst(areas[start:end], side)
        ):
            end += 1
        depth = sum(areas[start:end]) / side
        along = 0.0
        upright = box.width >= box.height
        for length in (area / depth for area in areas[start:end]):
            if upright:
                yield Box(box.x, box.y + along, depth, length)
            else:
                yield Box(box.x + along, box.y, length, depth)
            along += length
        right, down = (depth, 0) if upright else (0, depth)
        box, start = (
            Box(box.x + right, box.y + down, box.width - right, box.height - down),
            end,
        )


def _worst(areas: Sequence[float], side: float) -> float:
    """The most stretched shape in a row."""
    depth = sum(areas) / side
    return max(areas[0] / depth**2, depth**2 / areas[-1])


def _blocks(parent: _Node, box: Box) -> Iterator[Markup]:
    nodes = sorted(parent.children.values(), key=lambda node: (-node.debt, node.path))
    for node, place in zip(nodes, squarified([node.debt for node in nodes], box), strict=True):
        while len(node.children) == 1:
            [node] = node.children.values()
        is_open = bool(node.children) and place.is_at_least(_LEAST_OPENED)
        yield _block(node, node.path.removeprefix(parent.path), place, is_open=is_open)
        if is_open:
            inner = (place.width - 2 * _PADDING, place.height - _HEADER - _PADDING)
            yield from _blocks(node, Box(place.x + _PADDING, place.y + _HEADER, *inner))


def _block(node: _Node, label: str, box: Box, *, is_open: bool) -> Markup:
    kind = "folder" if is_open else node.by_colour.most_common(1)[0][0]
    about = f"{node.path}: strict debt {node.debt:.1f}, {counted(node.findings, 'finding')}"
    parts = [tag("title", about), tag("rect", width="100%", height="100%")]
    room = int((box.width - 6) / _LETTER)
    debt = f"{node.debt:.1f}"
    if is_open:
        fitted = _fitted(label, int(room * _BOLD_SHARE) - len(debt) - 1)
        parts.append(tag("text", fitted, tag("tspan", f" {debt}"), x=4, y=13))
    elif box.is_at_least(_LEAST_LABELLED):
        has_two_lines = box.height >= 2 * _LEAST_LABELLED[1]
        below = [tag("tspan", debt, x=4, dy=13)] if has_two_lines else []
        parts.append(tag("text", _fitted(label, room), below, x=4, y=13))
    # A nested SVG clips a label that is too wide.
    return tag(f"svg.block.{kind}", parts, data_path=node.path, **box._asdict())


def _fitted(label: str, room: int) -> str:
    return label if len(label) <= room else f"{label[: room - 1]}…"


def treemap(entries: Iterable[Entry]) -> Markup:
    root = _tree(entry for entry in entries if entry.strict_debt > 0)
    if not root.children:
        return tag("p.empty", "There is no debt.")
    blocks = _blocks(root, Box(0.0, 0.0, _WIDTH, _HEIGHT))
    return tag("svg", blocks, id="treemap", viewBox=f"0 0 {_WIDTH:g} {_HEIGHT:g}")
