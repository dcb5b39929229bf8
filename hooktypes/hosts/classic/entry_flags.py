"""Two flags of `hooktypes run`, and a header, that `install` adds to entries by itself."""

import json
import os

from hooktypes.checkouts import checkout_around, main_checkout
from hooktypes.loading import LoadError

# The project's root, for a session that started somewhere else.
ROOT = "--root"
# The same for an HTTP entry. It holds the root in full, or else the subproject's path from it.
ROOT_HEADER = "X-Hooktypes-Root"
# The file that holds the options that are marked `sensitive`.
PRIVATE_OPTIONS = "--private-options"


def project_for(root: str, start: str) -> str:
    """`root` itself, or its worktree if the session started in one of those."""
    root, checkout = os.path.realpath(root), checkout_around(os.path.realpath(start))
    return checkout if checkout and main_checkout(checkout) == root else root


def project_by_header(header: str, start: str) -> str:
    """The project's root by ROOT_HEADER, for a session that started in `start`."""
    from urllib.parse import unquote_to_bytes

    path = os.path.normpath(os.fsdecode(unquote_to_bytes(header)).replace("\0", ""))
    return project_for(path, start) if os.path.isabs(path) else start.removesuffix(os.sep + path)


def private_options(path: str) -> dict[str, object] | None:
    """None if they were never given on this machine. A worktree uses its main checkout's."""
    path = os.path.realpath(path)
    if not os.path.exists(path) and (checkout := checkout_around(path)):
        path = os.path.join(main_checkout(checkout), os.path.relpath(path, checkout))
    try:
        with open(path, "rb") as file:
            return dict(json.load(file))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError):
        fix = "delete it, and give them again with `hooktypes install --options`"
        raise LoadError("these options cannot be read", place=path, fix=fix) from None
