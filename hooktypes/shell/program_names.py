"""Generated from the tables of `programs/` by `make generate`. Do not edit."""

BUILD_WORDS = (
    "parallel", "printf", "xargs",
)  # fmt: skip
TAKE_FOLDERS = (
    "cp", "git", "install", "ln", "mv", "rimraf", "rm", "rmdir", "rsync", "scp", "trash",
    "trash-put", "unlink",
)  # fmt: skip
