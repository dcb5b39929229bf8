"""Paths as the commands print them."""

import os


def shown(path: str | os.PathLike[str]) -> str:
    """From the working folder, if it lies within."""
    return os.path.abspath(path).removeprefix(os.path.join(os.getcwd(), ""))
