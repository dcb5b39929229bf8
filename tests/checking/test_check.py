import json
import re
import sys

import pytest
import yaml

from tests.cli.forked import check
from tests.settings.samples import command, hooks
from tests.wheel import ROOT
from tests.workspace import GUARD, module

PASS = "lambda api, e, next: next(e)"


def findings(work, *paths, status=1):
    return json.loads(check(work, "--format", "json", *paths, status=status))["findings"]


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
    ('on("tool.*", lambda a, e, n: n.event == "tool.cal" or n(e))', "HT113", "tool.call"),
    ('on("*", lambda a, e, n: n.event in {"tool.call", "Stop"} or n(e))', "HT113", "classic.Stop"),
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
    ('on(Runs("")).deny("no")', "HT103", "no program"),
    ('on(classic.SessionStart).deny("no")', "HT105", ".observe"),
    ("on(Edit | Write).guard(only_edit_call)", "HT112", "Write"),
    ("on(Edit)(on(Write, only_write))", "HT112", "Edit"),
    (
        "on(classic.PreToolUse, lambda a, e, n: isinstance(e, tool_call.Bash) or n(e))",
        "HT116",
        "import Bash from hooktypes.events.pre_tool_use",
    ),
    ("on(Bash, lambda a, e, n: tool_call.Bash.where().matches(e) or n(e))", "HT116", "tool_call"),
    ('on("classic.*", lambda a, e, n: Deny("no")).refuse_on_failure()', "HT117", "no Deny"),
    ('on(classic.Stop, lambda a, e, n: Deny("no"))', "HT117", "Block(reason)"),
    ('on(Bash, lambda a, e, n: Allow(updatedInput={"comand": e.command}))', "HT117", "'command'"),
    ('on(Bash, lambda a, e, n: Allow(updatedInput={"command": 5}))', "HT117", "string"),
    ('on(post_tool_use.Bash, lambda a, e, n: {"updatedToolOutput": "x"})', "HT117", "output"),
    ("on(Bash, lambda a, e, n: n(e.with_(tool_use_id=str(1))))", "HT118", "tool_use_id"),
    ("on(Bash, lambda a, e, n: a.ui.logg(1))", "HT119", "api.ui.log"),
    ("on(Bash, lambda a, e, n: n(e).deny)", "HT119", "await"),
]
TOP = """
theirs = Atom[str]("other.seen", "")
def only_edit(api, e: "Edit", next):
    return next(e)
def only_edit_call(e: Edit): ...
def only_write(api, e: Write, next):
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
def describe(e): return isinstance(e, Edit), isinstance(e, tool_call.Edit)
on(Edit, lambda a, e, n: describe(e) and n(e))
on(tool_call.Edit, lambda a, e, n: describe(e) and n(e))
on(Write, lambda a, e, n: n(e.with_(tool=e.tool, content="")))
on(post_tool_use.Edit, lambda a, e, n: Block("the formatter failed"))
asks = on("classic.*", {{"cwd": "x"}}, lambda a, e, n: Ask("?") if n.is_(e, Read) else n(e))
asks.refuse_on_failure()
on(Edit | Write, lambda a, e, n: Allow(updatedInput={{**e, "content": e.content}}))
"""


def test_valid_hooks_are_clean(work):
    work.write("hooks.py", module(VALID, TOP + "print('loading')"))
    assert findings(work, "hooks.py", status=0) == []


def test_every_refused_registration_is_reported(work):
    work.write("hooks.py", module(f'on("tool.cal")({PASS}).catch({PASS})\non("tol.*", {PASS})'))
    assert [each["code"] for each in findings(work, "hooks.py")] == ["HT102", "HT102"]
    body = (
        'on(classic.Stop).ask("?")\n@on(Bash).with_budget(5).guard\ndef wrong(): ...\non("tol.*")'
    )
    work.write("hooks.py", module(body))
    assert [each["code"] for each in findings(work, "hooks.py")] == ["HT105", "HT105", "HT102"]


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
    assert {
        (each["code"], each["file"]) for each in findings(work, ".", "forgotten.py", "other_mod.py")
    } == {
        ("HT121", ".claude/settings.json"),
        ("HT230", ".claude/settings.json"),
        ("HT131", "forgotten.py"),
        ("HT132", "mod.py"),
    }


def test_an_async_entry_does_not_make_a_guard_fail_closed(work):
    work.write("hooks.py", module('on(Bash).deny("no")'))
    unawaited = command(
        'hooktypes run "$CLAUDE_PROJECT_DIR"/hooks.py', onFailure="block", asyncRewake=True
    )
    work.write(".claude/settings.json", hooks(unawaited, runs()))
    assert [each["code"] for each in findings(work, status=0)] == ["HT121"]


def test_it_runs_no_settings_command_and_no_other_script(work):
    work.write("script.py", "open('script.ran', 'w')\ndef register(app): ...")
    work.write(
        ".claude/settings.json",
        hooks(command('touch command.ran; python "$CLAUDE_PROJECT_DIR"/script.py')),
    )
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
    found = [
        (each["file"], each["code"]) for each in findings(work, *(f"{x}/hooks.py" for x in "abc"))
    ]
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


ALLOW = "lambda a, e, n: Allow()"
REFUSE = 'lambda a, e, n: Deny("no")'


@pytest.mark.parametrize(
    ("first", "second", "is_skipped"),
    [
        (f"Bash, {ALLOW}", "Bash", True),
        (f"classic.PreToolUse, {ALLOW}", "Bash", True),
        (f'Bash.where(command=RegExp("^ls")), {ALLOW}', 'Bash.where(command=RegExp("rm"))', True),
        (f'Bash.where(command="ls"), {ALLOW}', 'Bash.where(command=RegExp("rm"))', False),
        (f"Read, {ALLOW}", "Bash", False),
        ("Bash, polite", "Bash", False),
    ],
)
def test_an_allow_above_a_guard(work, first, second, is_skipped):
    top = "async def polite(a, e, n):\n    r = await n(e)\n    return r if r.deny else Allow()"
    work.write("hooks.py", module(f"on({first})\non({second}, {REFUSE}).refuse_on_failure()", top))
    assert [each["code"] for each in findings(work, "hooks.py", status=0)] == ["HT122"] * is_skipped


def test_a_tools_argument_hides_the_envelope(work):
    work.write(
        "hooks.py", module("on(classic.PreToolUse, lambda a, e, n: n(e.effort.level and e))")
    )
    [found] = findings(work, "hooks.py", status=0)
    assert (found["code"], found["fix"]) == ("HT118", "write e.envelope.effort.level")


def test_names_that_are_imported_for_type_checkers_only(work):
    source = """\
from __future__ import annotations
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from hooktypes import Api
    from hooktypes.events.pre_tool_use import Edit
    from nowhere import Next
def register(on):
    @on("classic.PreToolUse", {"tool": ["Edit", "Write"]})
    def hook(api: Api, e: Edit, next: Next):
        return next(e)
"""
    # Since 3.14 annotations are lazy without the import.
    work.write("hooks.py", source.partition("\n")[2] if sys.version_info >= (3, 14) else source)
    assert [each["code"] for each in findings(work, "hooks.py")] == ["HT112"]


def test_a_call_in_a_neighbour_that_the_host_cannot_serve(work):
    work.write("helper.py", "def tell(engine):\n    engine.ui.toast('x')\n")
    work.write("hooks.py", module("on(Bash, lambda a, e, n: tell(a))", "from helper import tell"))
    work.write(".claude/settings.json", hooks(runs()))
    [found] = findings(work)
    assert (found["file"], found["line"], found["code"]) == ("helper.py", 2, "HT132")


def test_a_catch_handler_that_returns_a_constant_refuses(work):
    body = f"on(Bash, {REFUSE}).catch(lambda api, e, next: NO)"
    work.write("hooks.py", module(body, "NO = Deny('failed')"))
    work.write(".claude/settings.json", hooks(runs()))
    assert [each["code"] for each in findings(work, status=0)] == ["HT121"]


@pytest.mark.parametrize(
    ("event", "options", "codes"),
    [
        ("SessionEnd", {}, ["HT124"]),
        ("SessionEnd", {"timeout": 15}, []),
        ("Stop", {"timeout": 5}, ["HT124"]),
        ("Stop", {}, []),
    ],
)
def test_the_usual_budget_against_the_engines_timeout(work, event, options, codes):
    work.write("hooks.py", module(f"on(classic.{event}, {PASS})"))
    work.write(".claude/settings.json", hooks(runs(**options), event=event))
    assert [each["code"] for each in findings(work, status=0)] == codes


SHORT_FORMS = """
on(Runs("git push -f")).deny("no force pushes")
on(Touches(".env*") | Writes("LICENSE")).ask("sure?")
on(RunsOnly("ls")).allow()
on(Bash, lambda a, e, n: Allow())
on(Write).guard(lambda e: Deny("no") if e.content else None)
on(post_tool_use.Edit).observe(lambda api, e: api.ui.log(e.cwd))
on(post_tool_use.Edit).with_budget(900_000).background(lambda e: None)
on(classic.Stop).with_budget(900_000).guard(lambda e: Block("run the tests"))
on(classic.SessionEnd).observe(lambda e: None)
"""


def test_the_short_forms_as_install_writes_them(work):
    work.write("hooks.py", module(SHORT_FORMS))
    work.hooktypes("install", "hooks.py")
    out = work.hooktypes("check", "--strict").stdout
    assert "deny('no force pushes') on classic.PreToolUse Runs('git push -f')" in out
    assert "<lambda> guards classic.Stop" in out


def test_a_background_hook_needs_an_entry_of_its_own(work):
    work.write("hooks.py", module("on(classic.Stop).background(lambda e: Block('no'))"))
    work.write(".claude/settings.json", hooks(runs(), event="Stop"))
    assert [each["code"] for each in findings(work)] == ["HT123", "HT130"]


def test_a_module_is_loaded_with_its_entrys_options(work):
    source = module("on(options['event']).observe(print)").replace("(on)", "(on, options)")
    work.write("hooks.py", source)
    entry = runs()
    entry["args"] += ["--options", '{"event": "classic.Stop"}']
    work.write(".claude/settings.json", hooks(entry, event="Stop"))
    assert findings(work, status=0) == []


@pytest.mark.parametrize(
    ("test", "severity"), [("e.cwd", "error"), ("getattr(e, 'command', None)", "warning")]
)
def test_a_result_that_only_some_of_a_globs_events_take(work, test, severity):
    work.write(
        "hooks.py", module(f'on("classic.*").guard(lambda e: Deny("no") if {test} else None)')
    )
    [found] = findings(work, "hooks.py", status=None)
    assert (found["code"], found["severity"]) == ("HT117", severity)


def test_a_classic_hook_that_only_a_mod_can_run_is_reported_before_it_is_installed(work):
    work.write("helper.py", "def say(api):\n    api.ui.toast('x')\n")
    source = module("on(Bash).guard(lambda api, e: helper.say(api))", "import helper")
    work.write("hooks.py", source)
    done = work.hooktypes("check", "hooks.py", "--strict", status=1)
    assert "helper.py:2" in done.stdout
    assert "HT132" in done.stdout
