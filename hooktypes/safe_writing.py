"""Writes a user's file so that a reader, a crash or a full disk never meets half of it."""

import errno
import os
import stat
from contextlib import suppress

# A draft ends in this. Only a process that is killed leaves one behind.
DRAFT_SUFFIX = ".hooktypes-draft"


def write_file(path: str | os.PathLike[str], data: bytes, *, new_mode: int = 0o666) -> None:
    """Replaces the file in one step, or raises OSError and leaves it as it was.

    The file keeps its mode and its owner, and a symbolic link stays a link to it. A new file gets
    `new_mode` less the umask, and its missing folders are made. A read-only file is refused.
    """
    target = os.path.realpath(path)
    try:
        if not _replace(target, data, new_mode):
            with open(target, "wb") as file:
                file.write(data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _replace(target: str, data: bytes, new_mode: int) -> bool:
    """Gives False if a new file cannot stand in for the old: a device, or another user's file."""
    old = os.stat(target) if os.path.lexists(target) else None
    if old and not stat.S_ISREG(old.st_mode):
        return False
    if old and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "the file is read-only")
    folder, name = os.path.split(target)
    os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".{name[:50]}.{os.urandom(6).hex()}{DRAFT_SUFFIX}")
    # The old file may be private, so its draft is too until it has the old mode.
    mode = 0o600 if old else new_mode
    try:
        with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if old:
            if not _give_owner(draft, old):
                return False
            os.chmod(draft, stat.S_IMODE(old.st_mode))
        os.replace(draft, target)
        return True
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


def _give_owner(draft: str, old: os.stat_result) -> bool:
    new = os.stat(draft)
    try:
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            os.chown(draft, old.st_uid, old.st_gid)
    except PermissionError:
        return False
    return True
