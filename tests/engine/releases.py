"""Older releases of the engine, which npm fetches once into a folder that git ignores."""

import subprocess

from filelock import FileLock

from tests.wheel import ROOT

# It has no `onFailure`, and mods have no `$.process.open`.
WITHOUT_ON_FAILURE = "2.1.294"
# It has neither, and ignores `args` too.
WITHOUT_ARGS = "2.1.138"
_CACHE = ROOT / ".engine_cache"
_PROGRAM = "node_modules/@anthropic-ai/claude-code-*/claude"


def release(version):
    """The path of that release's program."""
    folder = _CACHE / version
    with FileLock(_CACHE / f"{version}.lock"):
        if not any(folder.glob(_PROGRAM)):
            flags = ["--prefix", folder, "--ignore-scripts", "--no-package-lock", "--silent"]
            package = f"@anthropic-ai/claude-code@{version}"
            subprocess.run(["npm", "install", *flags, package], check=True)
    return min(folder.glob(_PROGRAM), key=lambda path: len(str(path)))
