"""The stubs say what the runtime exports, and explain all of it."""

import ast
import re
import subprocess
import sys

from tests.wheel import ROOT

PACKAGE = ROOT / "stubs" / "hooktypes-stubs"
STUBS = sorted(PACKAGE.rglob("*.pyi"))
# stubtest's command line would also demand a stub for each private module.
SCRIPT = """
import sys
from mypy import stubtest
stubtest.build_stubs(sys.argv[1:], stubtest.Options())
found = [error for module in sys.argv[1:] for error in stubtest.test_module(module)]
print(*(error.get_description(concise=True) for error in found), sep="\\n")
"""
ON_PURPOSE = (
    # It lists the keywords of the kit's `event`, and exists only for checkers.
    r"\._sample is not present at runtime",
    # A `where` that narrows is typed as a union of callables.
    r"\.where variable differs",
    # An element with no children takes some at run time, in order to explain the mistake.
    r'ui\.\w+ is inconsistent, stub does not have \*args parameter "children"',
    # Only the kit itself uses these.
    r"testing\.(Drawing\.__init__|ManualClock\.(ms_to_next_timer|stopwatch)) ",
)


def test_stubs_agree_with_the_runtime(tmp_path):
    paths = ("hooktypes" / path.relative_to(PACKAGE).with_suffix("") for path in STUBS)
    modules = [
        ".".join(p.parts).removesuffix(".__init__") for p in paths if "_types" not in p.parts
    ]
    assert "hooktypes.events.pre_tool_use" in modules
    argv = [sys.executable, "-c", SCRIPT, *modules]
    done = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True)
    assert (done.stderr, done.returncode) == ("", 0), done.stdout
    found = [line for line in done.stdout.splitlines() if not re.search("|".join(ON_PURPOSE), line)]
    assert not any(found), "\n".join(found)


def test_every_public_name_and_api_call_has_a_docstring():
    trees = {path: ast.parse(path.read_text(encoding="utf-8")).body for path in STUBS}
    public = {
        name
        for body in trees.values()
        for node in body
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__"
        for name in ast.literal_eval(node.value)
    }
    definitions = [
        node
        for path, body in trees.items()
        if not path.stem.endswith("matchers")
        for node in body
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name in public
    ]
    nouns = trees[PACKAGE / "_types/api_nouns.pyi"]
    calls = [node for noun in nouns for node in ast.walk(noun) if isinstance(node, ast.FunctionDef)]
    assert len(definitions) > 1000 and len(calls) > 100
    # One overload's docstring serves for the others.
    explained = {node.name for node in definitions if ast.get_docstring(node)}
    bare = [node for node in definitions if not ast.get_docstring(node)]
    bare = [node for node in bare if isinstance(node, ast.ClassDef) or node.name not in explained]
    assert [node.name for node in bare + calls if not ast.get_docstring(node)] == []
