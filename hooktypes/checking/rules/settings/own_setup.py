"""What is wrong with the run of `check` itself. `inspection.py` and `silencing.py` note these."""

from hooktypes.checking.rules.examples import file
from hooktypes.checking.rules.registry import Rule


class NothingToCheck(Rule, code="HT140", severity="warning"):
    """There is nothing to check in the folder. The message says where `check` looked."""

    wrong = file("claude/settings.json", '{"hooks": {}}')
    right = file(".claude/settings.json", '{"hooks": {}}')


class BadConfig(Rule, code="HT141"):
    """The `tool.hooktypes` table of pyproject.toml is malformed, or names an unknown code."""

    wrong = file("pyproject.toml", "[tool.hooktypes]", 'ignore = "HT120"') | NothingToCheck.right
    right = file("pyproject.toml", "[tool.hooktypes]", 'ignore = ["HT120"]')
