import json
import re

import pytest

from tests.workspace import GUARD, module

PASS = "lambda api, e, next: next(e)"


def built(work, source, *flags, status=0):
    work.write("my_hooks.py", source)
    done = work.hooktypes("build", "my_hooks.py", "--out", "out", *flags, status=status)
    return done.stderr if status else (work.project / "out/hooks/register.js").read_text()


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("heard", "sites"),
    [
        ("Edit | Write", ['"classic.PreToolUse", {"tool": ["Edit", "Write"]}']),
        (
            'Bash.where(command="x") | Read',
            [
                '"classic.PreToolUse", {"command": "x", "tool": "Bash"}',
                '"classic.PreToolUse", {"tool": "Read"}',
            ],
        ),
        ('Bash.where(command=re.compile(r"(.)\\1"))', ['"classic.PreToolUse", {"tool": "Bash"}']),
        ('"!tool.*"', ['"!tool.*"']),
        (
            '"prompt.submit", {"text": re.compile("^a.b$")}',
            [r'"prompt.submit", {"text": new RegExp("^a[^\\n]b(?=\\n?$)", "u")}'],
        ),
        (
            '"prompt.submit", {"text": "\\u2028`${x}`\\""}',
            [r'"prompt.submit", {"text": "\u2028`${x}`\""}'],
        ),
    ],
)
def test_matchers_go_to_the_engine_as_data(work, heard, sites):
    script = built(work, module(f"on({heard}, {PASS})"))
    assert re.findall(r"^  on\((.*), \(\$, e, next\)", script, re.M) == sites


def test_only_what_the_plugin_uses_is_spelt_out(work):
    top = "def tell(engine): engine.ui.toast('x')\nseen = Atom[int]('other.seen', 0)"
    body = """
    @on(tool_call.Bash)
    async def hook(api, e, next):
        tell(api), await api.env.get("USER"), await read(api, seen)
        return await next.to(e, "core")
    """
    script = built(work, module(body, top))
    plumbing = {
        "process.hookEnv",
        "session.root",
        "plugin.root",
        "ui.log",
        *(f"process.{m}" for m in ("open", "send", "read", "close")),
    }
    assert {*re.findall(r"\$\.(\w+\.\w+)", script)} - plumbing == {
        "ui.toast",
        "env.get",
        "state.get",
    }
    assert set(re.findall(r'next\.to\(e, "(\w+)"', script)) == {"core"}
    assert '$.env.get("USER")' in script


@pytest.mark.parametrize(
    ("line", "named"),
    [
        (f'on("ui.resolve", {PASS})', "'ui.resolve'"),
        ('on("*").observe(print), on("*").observe(print)', "only once"),
        ("on(Bash, lambda api, e, next: os.environ['CLAUDE_ENV_FILE'])", "api.env.set"),
        ("on(Bash, lambda api, e, next: getattr(api, e.command))", "cannot be read"),
        ("on(Bash, lambda api, e, next: api.ui.render({}))", "api.ui.render"),
        ("on(Bash, lambda api, e, next: api.ui.tost(1))", "'ui.toast'"),
        ("on(Bash, lambda api, e, next: print(api.ui))", "api.ui.<method>"),
        ("on(Bash, lambda api, e, next: api.env.get(e.command))", "constant"),
        ("on(Bash, lambda api, e, next: next.to(e, e.command))", "constant"),
        ("on(Bash, lambda api, e, next: Deny(e.permission_mode))", "permission_mode"),
    ],
)
def test_what_a_mod_cannot_serve_is_refused_by_name(work, line, named):
    source = module(line)
    error = built(work, source, status=1)
    assert f"my_hooks.py:{source.count(chr(10))}: " in error
    assert named in error
    assert not (work.project / "out").exists()


def test_the_contract_comes_from_the_python_types(work):
    top = """
    from typing import Literal, NotRequired, TypedDict
    class Tree(TypedDict):
        kind: Literal["a", 'b"']
        children: NotRequired[list["Tree"]]
    tree, totals = Atom[Tree | None]("tree", None), Atom[dict[str, int]]("totals", {}, shape="1")
    rows = Atom[bool]("rows", False, keyed=True)
    """
    built(work, module(f"on(Bash, {PASS})", top))
    contract = (work.project / "out/types/index.d.ts").read_text()
    assert '"my-hooks": {' in contract
    assert '"rows": StateFamily<boolean>' in contract
    assert '"totals": { shape: string; value: { [key: string]: number } }' in contract
    assert r'"tree": { "kind": "a" | "b\""; "children"?: (unknown)[] } | null' in contract


def test_the_users_python_is_taken_along_and_nothing_else(work):
    for name in (
        "helper.py",
        "lazy.py",
        "pack/__init__.py",
        "pack/words.txt",
        "other.py",
        ".env",
        "rules.json",
    ):
        work.write(name, "")
    top = "from . import helper\nimport pack\ndef later():\n    import lazy"
    built(work, module(f"on(Bash, {PASS})", top), "--include", "rules.json")
    expected = {"my_hooks.py", "helper.py", "lazy.py", "pack/__init__.py", "pack/words.txt"}
    assert files_in(work.project / "out/python") == expected | {"rules.json"}


def test_a_rebuild_replaces_only_its_own_files(work):
    work.write("helper.py", "")
    built(work, "import helper\n" + GUARD)
    work.write("out/README.md", "mine")
    built(work, GUARD)
    assert files_in(work.project / "out/python") == {"my_hooks.py"}
    assert (work.project / "out/README.md").read_text() == "mine"
    edited = work.write("out/python/my_hooks.py", "# my work")
    assert "changed after the last build" in built(work, GUARD, status=1)
    assert edited.read_text() == "# my work"


def test_another_plugins_folder_is_left_alone(work):
    work.write("out/hooks/hooks.json", {"hooks": {}})
    assert "not from a build" in built(work, GUARD, status=1)
    assert files_in(work.project / "out") == {"hooks/hooks.json"}


def test_a_published_plugin_holds_no_path_and_its_record_has_a_format(work):
    built(work, GUARD, "--python", "python3")
    out = work.project / "out"
    texts = "".join((out / name).read_text() for name in files_in(out))
    assert str(work.project) not in texts
    assert '"python": "python3"' in texts
    record = json.loads((out / "hooks/hooktypes.json").read_text())
    work.write("out/hooks/hooktypes.json", record | {"format": record["format"] + 1})
    assert "upgrade hooktypes" in built(work, GUARD, status=1)


def test_the_launchers_folder_is_no_neighbour(work):
    work.write("hooktypes/local/guard.env/lib/package.py", "")
    built(work, GUARD)
    assert files_in(work.project / "out/python") == {"my_hooks.py"}
