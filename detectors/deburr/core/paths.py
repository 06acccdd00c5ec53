"""Paths of the workspace, which count from its root and use `/`."""


def is_under(path: str, folder: str) -> bool:
    """The root is ""."""
    return not folder or path.startswith(f"{folder}/")
