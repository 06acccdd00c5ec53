"""Builds HTML with automatic escaping."""

from collections.abc import Iterable
from html import escape


class Markup(str):
    """It goes into a page as it is. Any other string is escaped."""


def tag(name: str, /, *children: str | Iterable[str], **attributes: object) -> Markup:
    """`name` may have classes after it: "div.card.wide". An attribute's `_` becomes a dash."""
    name, *classes = name.split(".")
    values = {"class": " ".join(classes)} | attributes if classes else attributes
    listed = "".join(
        f' {key.replace("_", "-")}="{escape(_spelled(value))}"' for key, value in values.items()
    )
    flat = (one for child in children for one in ([child] if isinstance(child, str) else child))
    inside = "".join(one if isinstance(one, Markup) else escape(one) for one in flat)
    return Markup(f"<{name}{listed}>{inside}</{name}>")


def _spelled(value: object) -> str:
    return f"{value:.1f}" if isinstance(value, float) else str(value)


def prose(text: str) -> list[str]:
    """Renders text between backticks as code."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return [text]
    return [tag("code", part) if number % 2 else part for number, part in enumerate(parts)]
