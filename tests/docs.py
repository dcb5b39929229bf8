"""The code samples of the README and the manual."""

import re

from tests.wheel import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def python_blocks():
    """Each ```python block, with a module name for it."""
    return [
        (f"doc_{page.stem.replace('-', '_').lower()}_{number}", code)
        for page in PAGES
        for number, code in enumerate(
            re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
        )
    ]
