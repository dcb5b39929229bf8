"""Starts this plugin's Python process. Written by `hooktypes build`; do not edit."""

import os
import sys

if __name__ == "__main__":
    try:
        from hooktypes.hosts.mod.worker import serve
    except ModuleNotFoundError as error:
        sys.exit(f"the package {error.name} is not installed for {sys.executable}")
    serve(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
