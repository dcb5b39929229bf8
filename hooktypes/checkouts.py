"""Finds the git checkout around a folder from its files, without starting git."""

import os
from collections.abc import Iterator


def folders_from(folder: str) -> Iterator[str]:
    """An absolute folder, and each one above it."""
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder


def nearest_with(folder: str, *names: str) -> str | None:
    """The nearest folder at or above this absolute one that has one of these names in it."""
    for each in folders_from(folder):
        if any(os.path.lexists(os.path.join(each, name)) for name in names):
            return each
    return None


def checkout_around(folder: str) -> str | None:
    """The nearest folder at or above this absolute one that has a `.git`."""
    return nearest_with(folder, ".git")


def git_folders(checkout: str) -> tuple[str, str]:
    """A checkout's own git folder, and the one that all its repository's worktrees share.

    Raises OSError or ValueError if the files that name them cannot be read.
    """
    own = os.path.realpath(os.path.join(checkout, ".git"))
    own = own if os.path.isdir(own) else _named_in(checkout, ".git")
    return own, _named_in(own, "commondir") if os.path.exists(f"{own}/commondir") else own


def main_checkout(checkout: str) -> str:
    """The checkout that a linked worktree was added from. Any other is its own main checkout."""
    try:
        own, shared = git_folders(checkout)
    except (OSError, ValueError):
        return checkout
    # A bare repository has no main checkout.
    is_linked = own != shared and os.path.basename(shared) == ".git"
    return os.path.dirname(shared) if is_linked else checkout


def _named_in(folder: str, name: str) -> str:
    """The path that one of git's one-line files holds."""
    with open(os.path.join(folder, name), "rb") as file:
        path = os.fsdecode(file.readline(4096)).removeprefix("gitdir:").strip()
    return os.path.realpath(os.path.join(folder, path))
