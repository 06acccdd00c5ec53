"""Words for a severity that comes from size."""

from deburr.core.wording import counted


def size_basis(lines: int, typical: int) -> str:
    return f"{counted(lines, 'line')}, where {typical} is typical"
