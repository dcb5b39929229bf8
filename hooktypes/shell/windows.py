"""On Windows the engine runs Git Bash, which has its own way to spell a drive."""

import sys


def native_path(path: str) -> str:
    """`/c/proj` and `/cygdrive/c/proj` are `C:/proj` on Windows. Other paths stay as they are."""
    if sys.platform != "win32" or not path.startswith("/"):
        return path
    drive, _, rest = path.removeprefix("/cygdrive")[1:].partition("/")
    return f"{drive.upper()}:/{rest}" if len(drive) == 1 and drive.isalpha() else path
