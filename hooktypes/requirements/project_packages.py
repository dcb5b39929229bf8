"""Lets a hooks module import its project's packages, though hooktypes is installed elsewhere."""

import os
import site
import sys

from hooktypes.checkouts import checkout_around, folders_from, main_checkout


def borrow_project_packages(module: str) -> None:
    """Puts those of the nearest environment last on `sys.path`, if it has this Python's version."""
    inside = "lib/python{}.{}".format(*sys.version_info) if os.name == "posix" else "Lib"
    for folder in _project_folders(os.path.dirname(os.path.realpath(module))):
        for name in (".venv", "venv"):
            packages = os.path.join(folder, name, inside, "site-packages")
            if os.path.isdir(packages):
                if packages not in sys.path:
                    site.addsitedir(packages)
                return


def _project_folders(folder: str) -> list[str]:
    """From `folder` up to its project's root, and then the same ones of the main checkout."""
    # An environment runs code when it is added, so none is taken from above the project.
    start = os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR", "."))
    is_inside = os.path.join(folder, "").startswith(os.path.join(start, ""))
    top = checkout_around(folder) or (start if is_inside else folder)
    above = list(folders_from(folder))
    folders = above[: above.index(top) + 1]
    return folders + [main_checkout(top) + each.removeprefix(top) for each in folders]
