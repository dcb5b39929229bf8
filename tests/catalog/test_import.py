"""The shipped catalogue, and the importer on the real engine's declarations."""

import os

import pytest

from hooktypes.catalog import PROJECT_FILE, SHIPPED, Catalog, read_entries
from tests.workspace import call, denial, module


def test_the_shipped_catalogue_is_whole():
    catalog = Catalog(read_entries(SHIPPED))
    classic = [name for name in catalog.event_names if name.startswith("classic.")]
    assert (len(catalog.event_names), len(classic), len(catalog.tool_names)) == (185, 35, 98)


@pytest.fixture
def npm(work):
    """npm fetches the compiler, so it keeps this machine's own configuration."""
    return {**os.environ, "PATH": work.environment()["PATH"]}


def test_the_engines_declarations_give_the_shipped_catalogue(work, npm):
    work.write(".claude-plugin/types/claude-code.d.ts", work.declarations().read_bytes())
    assert "no difference" in work.hooktypes("catalog", "import", env=npm).stdout


def test_a_newer_engines_tool_can_be_hooked(work, npm):
    work.write("types/claude-code.d.ts", work.declarations().read_bytes())
    work.write(
        "types/newer.d.ts",
        "export {}\ndeclare module 'claude-code' {\n"
        "  interface BuiltinToolInputs { Teleport: { place: 'moon' | 'mars' } }\n}\n",
    )
    source = module(
        'on("classic.PreToolUse", {"tool": "Teleport", "place": "mars"})(lambda *_: Deny("far"))'
    )
    work.write("hooks.py", source)
    assert "Teleport" in work.hooktypes("check", "hooks.py", status=1).stdout
    shown = work.hooktypes("catalog", "import", "types", env=npm).stdout
    assert shown.splitlines()[1:] == ["+ tool Teleport"]
    assert denial(work.answer(source, call("Teleport", place="mars"))) == "far"
    work.write("hooks.py", source.replace("mars", "marz"))
    assert "'mars'" in work.hooktypes("check", "hooks.py", status=1).stdout


def test_without_declarations_nothing_is_written(work):
    assert "no declarations here" in work.hooktypes("catalog", "import", status=1).stderr
    assert not (work.project / PROJECT_FILE).exists()
