"""A call that plainly has nothing to do with a rule is not parsed, and no verdict changes."""

import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from hooktypes import HOOKS, OUTSIDE, SECRETS, Reads, Removes, Touches, Writes
from hooktypes.guards.commands import runs, runs_only
from hooktypes.guards.tool_calls import Call
from hooktypes.shell import Spec
from tests import conformance
from tests.guards.test_touches import READING, WRITING
from tests.shell.forms import FORCE_PUSHES

SEEDED = settings(max_examples=400, derandomize=True, deadline=None, database=None)
SPECS = list(map(Spec, ["git push -f", "git", "cat|rm app", "g*t", "sh", "echo", "./gi"]))
RULES = [
    *(Touches(".env*", "!.env.example"), Touches("secrets/"), Touches("app/*.py")),
    *(Touches("~/project/app"), Removes("app/*.py"), Touches("it's")),
    *(Removes(OUTSIDE), Touches(OUTSIDE), Reads(SECRETS), Writes(HOOKS)),
]
PROGRAMS = (
    "git g'i't gi GIT cat rm cp mv cd echo eval sh sudo env find ls tar grep tee read /bin/g?t"
)
WORDS = 'push p"us"h -f -n -C -c -r t . / app link l"in"k vault key.pem project in up x=link -flink'
ENDS = [";", "&&", "|", "| sh;", ">", ">>", "<", "<<<", "\n", ")", "'"]

_command = st.tuples(
    st.sampled_from(PROGRAMS.split()),
    st.lists(st.sampled_from([*WORDS.split(), *PROGRAMS.split()[:3]]), max_size=3).map(" ".join),
    st.sampled_from(ENDS),
).map(" ".join)
TEXTS = st.lists(_command, min_size=1, max_size=3).map(lambda each: " ".join(each) + " true")


def assert_same_command_verdicts(text):
    for spec in SPECS:
        for computed in (False, True):
            if spec.cannot_be_in(text, computed):
                bash, other = (Call(t, {"command": text}, None) for t in ("Bash", "PowerShell"))
                assert runs(spec, bash, computed).answer is False, (spec.text, text)
                assert runs(spec, other).answer is False, (spec.text, text)
                assert not runs_only([spec], bash).answer, (spec.text, text)


def assert_same_path_verdicts(text, folder):
    calls = [Call(tool, {"command": text}, folder) for tool in ("Bash", "PowerShell")]
    for call in (*calls, Call("Read", {"file_path": text}, folder)):
        for rule in RULES:
            if rule.rules_out(call):
                verdict = rule.judge_call(call)
                assert verdict.answer is False, (rule, text, verdict.found)


def test_no_verdict_changes(project):
    (project / "app" / "in").symlink_to("../secrets")
    (project / "app" / "up").symlink_to("..")
    folder = str(project)

    @SEEDED
    @given(TEXTS | st.lists(st.sampled_from(WORDS.split()), max_size=4).map("/".join))
    def check(text):
        assert_same_command_verdicts(text)
        assert_same_path_verdicts(text, folder)

    check()
    recorded = [row["command"] for row in conformance.rows("paths")]
    for text in (*FORCE_PUSHES, *READING, *WRITING, *recorded):
        assert_same_command_verdicts(text)
        assert_same_path_verdicts(text, folder)


PROBE = """
import sys
from hooktypes import Runs, Touches
rule = Runs("git push -f|--force") | Touches(".env*", "!.env.example")
calls = [{"tool": "Bash", "command": text} for text in sys.argv[1:]]
calls.append({"tool": "Read", "file_path": "app/environment.py"})
print([rule.matches(call) for call in calls])
print(sorted({"hooktypes.shell.parser", "tree_sitter", "pathspec"} & set(sys.modules)))
"""


def test_unrelated_calls_load_no_parser(project):
    def probe(*commands):
        argv = [sys.executable, "-c", PROBE, *commands]
        return subprocess.run(argv, cwd=project, capture_output=True, text=True).stdout.split("\n")

    unrelated = probe("ls -la", "npm test 2>/dev/null", 'cd app && git commit -m "Fix it"')
    assert unrelated[:2] == ["[False, False, False, False]", "[]"]
    assert probe("ls; cat link")[:2] == ["[True, False]", "['hooktypes.shell.parser']"]
