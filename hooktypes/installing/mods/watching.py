"""Calls for a new build whenever a file that goes into the mod changes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hooktypes.installing.mods.own_files import own_files
from hooktypes.loading import LoadError

_FIRST_LOOK_MS = 200


def changes(module: Path, included: Sequence[Path], out: Path) -> Iterator[None]:
    """Yields once the watch has begun, and then after each change."""
    try:
        from watchfiles import watch
    except ImportError:
        raise LoadError(
            "--watch needs the package watchfiles; run `pip install watchfiles`"
        ) from None
    root, seen = own_files(module, included, out).root, None
    for events in watch(root, yield_on_timeout=True, rust_timeout=_FIRST_LOOK_MS):
        # The build's own writes are events too, and must not start another.
        if (events or seen is None) and seen != (seen := _versions(module, included, out)):
            yield


def _versions(module: Path, included: Sequence[Path], out: Path) -> object:
    try:
        stats = {file: file.stat() for file in own_files(module, included, out).files.values()}
    except (OSError, LoadError) as error:
        # An editor may be halfway through a save. The build reports what stays wrong.
        return str(error)
    return {file: (stat.st_mtime_ns, stat.st_size, stat.st_mode) for file, stat in stats.items()}
