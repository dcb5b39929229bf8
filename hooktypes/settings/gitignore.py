"""One line of gitignore, tested on one relative path."""

import re
from collections.abc import Callable
from functools import lru_cache


@lru_cache(maxsize=256)
def line_test(line: str) -> Callable[[str], bool]:
    """Whether a path fits `line` or is in a folder that does. A folder's path ends in `/`."""
    # pathspec takes longer to import than a whole hook takes to run.
    from pathspec import GitIgnoreSpec

    # Before 1.0, pathspec misreads a space at the start, and `**/` alone. These mean the same.
    line = re.sub(r"^/?(\*\*/)+$", "*/", re.sub("^ ", "[ ]", line) if line.strip() else line)
    try:
        return GitIgnoreSpec.from_lines([line]).match_file
    except (ValueError, re.error):
        return lambda path: False
