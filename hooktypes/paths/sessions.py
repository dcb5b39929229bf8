"""The engine names the folder of a session's transcript after the folder where it began."""

import os

_LONGEST_FOLDER_NAME = 200


def transcripts_folder_name(path: str) -> str:
    """The name, or for a very long path its start."""
    # JavaScript counts a character above U+FFFF twice.
    pieces = (c if c.isascii() and c.isalnum() else "-" * (1 + (c > "\uffff")) for c in path)
    return "".join(pieces)[:_LONGEST_FOLDER_NAME]


def starting_folder(working: str, transcript: str) -> str:
    """The folder at or above `working` in which the session began, or else `working`."""
    name = os.path.basename(os.path.dirname(transcript))[:_LONGEST_FOLDER_NAME]
    folder, found = working, working
    while folder != os.path.dirname(folder):
        found = folder if transcripts_folder_name(folder) == name else found
        folder = os.path.dirname(folder)
    return found
