"""Finds the git checkout around a folder from its files, without starting git."""

import os


def checkout_around(folder: str) -> str | None:
    """The nearest folder at or above this absolute one that has a `.git`."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def main_checkout(checkout: str) -> str:
    """The checkout that a linked worktree was added from. Any other is its own main checkout."""
    try:
        git_folder = _named_in(checkout, ".git")
        shared = _named_in(git_folder, "commondir")
    except (OSError, ValueError):
        return checkout
    # A bare repository has no main checkout.
    return os.path.dirname(shared) if os.path.basename(shared) == ".git" else checkout


def _named_in(folder: str, name: str) -> str:
    """The path that one of git's one-line files holds."""
    with open(os.path.join(folder, name), "rb") as file:
        path = os.fsdecode(file.readline(4096)).removeprefix("gitdir:").strip()
    return os.path.realpath(os.path.join(folder, path))
