import json
import re

import pytest
import yaml

from tests.settings.samples import command, hooks
from tests.wheel import ROOT
from tests.workspace import GUARD, module

PASS = "lambda api, e, next: next(e)"


def findings(work, *paths, status=1):
    done = work.hooktypes("check", "--format", "json", *paths, status=status)
    return json.loads(done.stdout)["findings"]


def runs(file="hooks.py", **options):
    return command("hooktypes", args=["run", f"${{CLAUDE_PROJECT_DIR}}/{file}"], **options)


# What is wrong, its code, and what the finding must mention.
MISTAKES = [
    (f'on("tool.cal", {PASS})', "HT102", "tool.call"),
    (f'on("tol.*", {PASS})', "HT102", "tool.*"),
    (f'on("!*", {PASS})', "HT102", "negate"),
    (f'on("tool.call", {{"tool": "bash"}}, {PASS})', "HT104", "Bash"),
    (f'on("tool.call", {{"tool": "Bash", "comand": "x"}}, {PASS})', "HT104", "'command'"),
    (f'on("tool.call", {{"tol": "Bash"}}, {PASS})', "HT104", "'tool'"),
    (f'on("tool.call", {{"tool": "Bash", "command": 5}}, {PASS})', "HT104", "string"),
    (f'on(Bash.where(command={{"startsWith": "x"}}), {PASS})', "HT104", "string"),
    (f'on(Bash.where(file_path="x"), {PASS})', "HT104", "file_path"),
    (f"on(Bash.where(command=[]), {PASS})", "HT103", "empty"),
    (f'on("tool.call", {{"tool": []}}, {PASS})', "HT103", "empty"),
    (f'on("tool.call", {{"tool": ["Edit", "Wirte"]}}, {PASS})', "HT104", "Write"),
    (f'on("tool.call", {{"tool": re.compile("^bash$")}}, {PASS})', "HT110", "Bash"),
    (f'on(classic.PreToolUse.where(tool=RegExp("^bash$")), {PASS})', "HT110", "Bash"),
    (f'on(classic.PostToolUse.where(tool_name=RegExp("^Wirte$")), {PASS})', "HT110", "Write"),
    (f'on("classic.SessionStart", {{"source": RegExp("^start$")}}, {PASS})', "HT110", "startup"),
    (f'on("tool.call", {{"command": RegExp("(a+)+$")}}, {PASS})', "HT103", "quantifier"),
    ('on(Bash, lambda a, e, n: n.is_(e, "prompt.submit") or n(e))', "HT113", "prompt.submit"),
    ('on("tool.*", lambda a, e, n: n.is_(e, classic.Stop) or n(e))', "HT113", "classic.Stop"),
    ('on("tool.*", lambda a, e, n: n.is_(e, "tool.cal") or n(e))', "HT113", "tool.call"),
    ('on("prompt.submit", lambda a, e, n: n.to(e, "prepend"))', "HT114", "append"),
    (f'on("turn.step", {PASS})', "HT105", "yields"),
    (f'on("classic.SessionStart", {{"source": "clear", "sorce": 1}}, {PASS})', "HT104", "source"),
    (f'on("classic.SessionStart", {{"source": "start"}}, {PASS})', "HT104", "startup"),
    (f'on("tool.call", {{"tool": ["Bash", "Read"], "command": "x"}}, {PASS})', "HT111", "Read"),
    ("on(Bash)", "HT106", "@"),
    ("on(Edit | Write, only_edit)", "HT112", "Write"),
    ('on("classic.PreToolUse", {"file_path": "x"}, only_edit)', "HT112", "Read"),
    ('on("tool.call", {"tool": "Edit"}, only_edit)', "HT112", "tool_call.Edit"),
    (f"on(Edit | Write, {PASS}).catch(only_edit)", "HT112", "Write"),
    ("on(Bash, lambda a, e, n: update(a, theirs, str))", "HT115", "other.seen"),
    ("undefined", "HT101", "NameError"),
]
TOP = """
theirs = Atom[str]("other.seen", "")
def only_edit(api, e: "Edit", next):
    return next(e)
"""


@pytest.mark.parametrize(("line", "code", "named"), MISTAKES)
def test_a_mistake_is_found_at_its_line(work, line, code, named):
    source = module(line, TOP)
    work.write("hooks.py", source)
    [found] = findings(work, "hooks.py")
    assert (found["file"], found["line"], found["code"]) == ("hooks.py", source.count("\n"), code)
    assert named in found["message"] + found["fix"]
    assert found["fix"]


VALID = f"""
on("classic.PreToolUse", {{"tool": re.compile("^Edit$")}}, only_edit)
on("classic.PreToolUse", {{"tool": RegExp("^mcp__db__")}}, {PASS})
on("classic.PreToolUse", {{"tool": RegExp("__query$")}}, {PASS})
on("classic.PreToolUse", {{"tool": Unchecked(RegExp("^Future$"))}}, {PASS})
on("classic.PreToolUse", {{"tool": mcp_tool("db")}}, {PASS})
on(Mcp, {PASS})
on(Unchecked("classic.Future"), {PASS})
on("classic.*", lambda a, e, n: n(e) if n.is_(e, Edit | Write) or n.is_(e, "*") else n(e))
on(Bash, lambda a, e, n: Deny("no")).catch(lambda a, e, n: n(e) if n.called else Deny("failed"))
on(classic.Stop, lambda a, e, n: Block("go on"))
@on(Read)
async def observes(api, e: classic.PreToolUse, next):
    result = await next(e)
    print(isinstance(result, Deny), "deny" in result)
    return result
"""


def test_valid_hooks_are_clean(work):
    work.write("hooks.py", module(VALID, TOP + "print('loading')"))
    assert findings(work, "hooks.py", status=0) == []


def test_every_refused_registration_is_reported(work):
    work.write("hooks.py", module(f'on("tool.cal")({PASS}).catch({PASS})\non("tol.*", {PASS})'))
    assert [each["code"] for each in findings(work)] == ["HT102", "HT102"]


@pytest.mark.parametrize(
    "hook",
    [
        'on(Bash, lambda a, e, n: Deny("no"))',
        'on(Bash, lambda a, e, n: {"deny": "no"})',
        "on(Bash, lambda a, e, n: helper())",
        f'on(Bash, lambda a, e, n: Deny("no")).catch({PASS})',
        'on("tool.check", lambda a, e, n: {"decision": "deny"})',
    ],
)
def test_a_guard_that_fails_open_is_a_warning(work, hook):
    work.write("hooks.py", module(hook, "def helper(): return Bash.Result(deny='no')"))
    [found] = findings(work, "hooks.py", status=0)
    assert (found["code"], found["severity"]) == ("HT120", "warning")
    assert findings(work, "--strict", "hooks.py") == [found]


def test_it_lists_hooks_and_atoms(work):
    top = """
    count, last, spare = Atom[int]("count", 0), Atom[str]("last", ""), Atom("spare", 0)
    both = derive((last, Atom[int]("other.total", 0)), max)
    """
    body = """
    @on(Edit | Write)
    async def counts(api, e, next):
        await update(api, count, lambda n: n + 1)
        print(await read(api, both))
        return await next(e)
    """
    work.write("hooks.py", module(body, top))
    out = work.hooktypes("check", "hooks.py").stdout
    assert "counts hooks classic.PreToolUse {'tool': 'Edit'} | classic.PreToolUse" in out
    assert re.findall(r"atom (.*)", out) == [
        "hooks.count: declares, reads, writes",
        "hooks.last: declares, reads",
        "hooks.spare: declares",
        "other.total: reads",
    ]


@pytest.mark.parametrize(
    ("hook", "entry", "missed"),
    [
        ("Write", hooks(runs(), matcher="Bash"), "Write"),
        ("Edit | Write", hooks(runs(), matcher="Edit"), "Write"),
        ("Write", hooks(runs(**{"if": "Bash(git *)"})), "Write"),
        ("classic.Stop", hooks(runs()), "Stop"),
        (
            "Write",
            hooks(
                command('uv run hooktypes run --plugin p "$CLAUDE_PROJECT_DIR"/hooks.py'),
                matcher="Read",
            ),
            "Write",
        ),
        ('classic.PreToolUse.where(tool=RegExp("Edit$"))', hooks(runs(), matcher="Bash"), "Edit"),
    ],
)
@pytest.mark.parametrize("path", [".", "hooks.py", ".claude/settings.json"])
def test_a_hook_that_no_entry_reaches(work, hook, entry, missed, path):
    work.write("hooks.py", module(f"on({hook}, {PASS})"))
    work.write(".claude/settings.json", entry)
    [found] = findings(work, path)
    assert (found["code"], found["file"]) == ("HT130", "hooks.py")
    assert missed in found["message"]


def test_entries_in_two_files_reach_together(work):
    work.write("hooks.py", module(f"on(Edit | Write, {PASS})"))
    work.write(".claude/settings.json", hooks(runs(), matcher="Edit"))
    work.write(".claude/settings.local.json", hooks(runs(), matcher="Write"))
    assert findings(work, ".claude/settings.json", status=0) == []


def test_what_the_entry_makes_of_a_module(work):
    work.write("guard.py", GUARD)
    work.write("mod.py", module(f"on(tool_call.Bash, {PASS})"))
    work.write("forgotten.py", GUARD)
    work.write("other_mod.py", module(f"on(tool_call.Bash, {PASS})"))
    work.write(".claude/settings.json", hooks(runs("guard.py"), runs("mod.py"), runs("gone.py")))
    assert {(each["code"], each["file"]) for each in findings(work)} == {
        ("HT121", ".claude/settings.json"),
        ("HT230", ".claude/settings.json"),
        ("HT131", "forgotten.py"),
        ("HT132", "mod.py"),
    }


def test_it_runs_no_settings_command_and_no_other_script(work):
    work.write("script.py", "open('script.ran', 'w')\ndef register(app): ...")
    work.write(".claude/settings.json", hooks(command("touch command.ran; python script.py")))
    assert findings(work, status=0) == []
    assert findings(work, "--only-hooks", "script.py", status=0) == []
    assert not list(work.project.glob("*.ran"))
    assert "imports the hooks modules" in " ".join(work.hooktypes("check", "-h").stdout.split())


def test_modules_do_not_disturb_each_other(work):
    for folder, tool in (("a", "Bash"), ("b", "Raed")):
        work.write(f"{folder}/shared.py", f"TOOL = {tool!r}")
        body = f'on("classic.PreToolUse", {{"tool": shared.TOOL}}, {PASS})'
        work.write(f"{folder}/hooks.py", module(body, "import shared"))
    work.write("c/hooks.py", module("os._exit(0)"))
    found = [(each["file"], each["code"]) for each in findings(work)]
    assert found == [("b/hooks.py", "HT104"), ("c/hooks.py", "HT101")]


def test_a_plugin_folder(work):
    work.write("p/.claude-plugin/plugin.json", {"name": "p"})
    entry = command("hooktypes", args=["run", "${CLAUDE_PLUGIN_ROOT}/hooks.py"])
    work.write("p/hooks/hooks.json", hooks(entry, matcher="bash"))
    work.write("p/hooks.py", module(f"on(Bash, {PASS})"))
    assert [each["code"] for each in findings(work, "p")] == ["HT212", "HT130"]


def test_formats_and_usage(work):
    work.write("a,b.json", hooks(matcher="Bash(ls%*)"))
    text = work.hooktypes("check", "a,b.json", status=1).stdout
    assert re.match(r"a,b.json:5: error HT211: .* Fix: .*\n1 error, 0 warnings", text)
    github = work.hooktypes("check", "--format", "github", "a,b.json", status=1).stdout
    assert github.startswith('::error file=a%2Cb.json,line=5,title=HT211::matcher "Bash(ls%25*)"')
    assert "does not exist" in work.hooktypes("check", "nowhere", status=2).stderr


def test_the_pre_commit_hook(work):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    files = {"hooks.py": module('on("tool.cal")'), ".claude/settings.json": {}, "app.py": "1 / 0"}
    for name, content in files.items():
        work.write(name, content)
        assert re.search(hook["files"], name)
    assert not re.search(hook["files"], "package.json")
    out = work.hooktypes(*hook["entry"].split()[1:], *files, status=1).stdout
    assert "1 error, 0 warnings in 1 module and 1 settings file" in out


def test_every_code_is_documented():
    sources = [ROOT / "hooktypes" / folder / "codes.py" for folder in ("checking", "settings")]
    defined = [code for path in sources for code in re.findall(r"HT\d+", path.read_text())]
    assert re.findall(r"^\| (HT\d+)", (ROOT / "docs/findings.md").read_text(), re.M) == defined
