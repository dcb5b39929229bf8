"""Finds the `file:line` of the user's own code, for messages."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType


def split_place(place: str) -> tuple[str, int]:
    """A place with no line stands for the file's first."""
    file, _, line = place.rpartition(":")
    return (file, int(line)) if line.isdigit() else (place, 1)


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def caller_place() -> str:
    """The place of the nearest caller outside hooktypes."""
    frame = sys._getframe(1)
    while frame.f_back and package_of(frame) == "hooktypes":
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}"


def is_users_frame(frame: FrameType) -> bool:
    return is_users_code(frame.f_code.co_filename, package_of(frame))


def is_users_code(file: str, module: str) -> bool:
    """False for hooktypes, the standard library, installed packages and generated code."""
    package = module.partition(".")[0]
    is_library = package == "hooktypes" or package in sys.stdlib_module_names
    return not (is_library or "site-packages" in file or "dist-packages" in file or file[0] == "<")


def error_place(error: BaseException | None, own_file: str = "") -> str:
    """The innermost place of an error in the user's code, which `own_file` always counts as."""
    place, traceback = "", error.__traceback__ if error is not None else None
    while traceback:
        file = traceback.tb_frame.f_code.co_filename
        if file == own_file or is_users_frame(traceback.tb_frame):
            place = f"{file}:{traceback.tb_lineno}"
        traceback = traceback.tb_next
    return place
