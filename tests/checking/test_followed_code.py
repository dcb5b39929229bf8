"""Launchers, sourced files and imports, and the count of the handlers that were read."""

import pytest

from hooktypes.analysis.scripts.behaviour import Gap
from hooktypes.analysis.scripts.runs import CodeReader
from hooktypes.checking.lint import examine, lint
from tests.settings.samples import command, hooks, write

ROOT = '"$CLAUDE_PROJECT_DIR"'
WRONG = 'import json, sys\njson.load(sys.stdin)["tool_args"]\n'
LOOKS = 'def is_bad(event):\n    return event.get("tool_args")\n'


@pytest.fixture
def configured(project, settings, load):
    def configured(content, files):
        for name, text in files.items():
            write(project / name, text).chmod(0o755)
        write(settings, content)
        return load()

    return configured


def places(configuration):
    return [(each.code, each.file.name, each.line) for each in lint(configuration)]


@pytest.mark.parametrize(
    ("launcher", "arguments"),
    [
        ('name=$1; shift; exec python3 "$(dirname "$0")/$name.py" "$@"', "h --quiet"),
        ('for py in python3 python; do command -v $py && exec "$py" "$@"; done', f"{ROOT}/h.py"),
        ('for py in python3 py; do exec $py -c "$BOOT" "$@"; done', f"--hook {ROOT}/h.py"),
        ('PY=$(command -v python3); "$PY" -u "${1}"', f"{ROOT}/h.py"),
        ('[ $# = 0 ] && exit 1; cd "${0%/*}" && uv run "$1" "${@:2}"', "h.py"),
        ('cd "$CLAUDE_PROJECT_DIR" && python3 -m "$1"', "h"),
        ('case $1 in pre) python3 "$(git rev-parse --show-toplevel)/h.py";; esac', "pre"),
    ],
)
def test_a_launcher_is_followed(configured, launcher, arguments):
    files = {"run": f"#!/bin/bash\n{launcher}\n", "h.py": WRONG}
    configuration = configured(hooks(command(f"{ROOT}/run {arguments}")), files)
    assert places(configuration) == [("HT303", "h.py", 2)]


def test_a_script_that_a_launcher_does_not_find(configured):
    files = {"run": '#!/bin/sh\nexec python3 "$@"\n'}
    [finding] = lint(configured(hooks(command(f"{ROOT}/run {ROOT}/gone.py")), files))
    assert finding.code == "HT230"


@pytest.mark.parametrize(
    ("launcher", "expected"),
    [
        ('exec python3 "$(dirname "$0")/gone.py"', [("HT230", "run", 2)]),
        ('cd "${0%/*}"; make gone.py; exec python3 "$(dirname "$0")/gone.py"', []),
        ('python3 "$(dirname "$0")/refuses.py"; exit $?', [("HT310", "refuses.py", 1)]),
        ('python3 "$(dirname "$0")/refuses.py" || exit 2', []),
        ('echo "$BLOB" | python3 "$(dirname "$0")/reads.py"', [("HT301", "run", 2)]),
        ('h="$(dirname "$0")/reads.py"; python3 "$h" || python "$h" || py -3 "$h"', []),
    ],
)
def test_what_a_launcher_does_with_its_script(configured, launcher, expected):
    files = {
        "run": f"#!/bin/sh\n{launcher}\n",
        "refuses.py": "raise SystemExit('Blocked')\n",
        "reads.py": "import json, sys\njson.load(sys.stdin)['tool_input']\n",
    }
    assert places(configured(hooks(command(f"{ROOT}/run")), files)) == expected


@pytest.mark.parametrize(
    ("head", "call", "file"),
    [
        ("import rules", "rules.is_bad", "rules.py"),
        ("from lib.rules import is_bad as bad", "bad", "lib/rules.py"),
        ("from lib import rules", "rules.is_bad", "lib/rules.py"),
        ("from kit import *", "is_bad", "kit/rules.py"),
        (
            "sys.path.insert(0, os.path.join(HERE, 'lib'))\nimport rules",
            "rules.is_bad",
            "lib/rules.py",
        ),
        (
            "try:\n    from rules import is_bad\nexcept ImportError:\n    def is_bad(e): pass",
            "is_bad",
            "rules.py",
        ),
    ],
)
def test_an_import_is_followed(configured, head, call, file):
    script = f"import json, os, sys\n{head}\ndef is_good(): pass\n{call}(json.load(sys.stdin))\n"
    files = {"h.py": script, file: LOOKS, "kit/__init__.py": "from .rules import is_bad\n"}
    configuration = configured(hooks(command(f"python3 {ROOT}/h.py")), files)
    assert places(configuration) == [("HT303", "rules.py", 2)]


def test_a_modules_own_main_and_names_stay_its_own(configured):
    other = f"def main():\n    pass\nif __name__ == '__main__':\n    {WRONG.replace(chr(10), ';')}"
    script = "import sys\ndef main():\n    sys.stdin.read()\nimport other\nother.main()\nmain()\n"
    files = {"h.py": script, "other.py": other}
    assert places(configured(hooks(command(f"python3 {ROOT}/h.py")), files)) == []


@pytest.mark.parametrize(
    ("library", "expected"),
    [
        ("load() {\n  c=$(jq -r .tool_args.command)\n}", [("HT303", "lib.sh", 2)]),
        ("load() { :; }\nif true; then", [("HT334", "lib.sh", 2)]),
        ('load() { c=$(jq -r .tool_input.command); }\nunused() { echo "$TOOL_INPUT"; }', []),
        ("load() { jq '[.tool_name, .tool_input.command, .prompt, .source]' > /tmp/a; }", []),
        ("load() { p=$(jq .prompt <<< $e); t=$(jq .tool_name <<< $e); }; e=$(cat)", []),
        ("""load() { python3 -c 'import json, sys; json.load(sys.stdin).get("prompt")'; }""", []),
    ],
)
def test_a_sourced_file_is_followed(configured, library, expected):
    files = {"h.sh": '#!/bin/bash\n. "$(dirname "$0")/lib.sh"\nload\n', "lib.sh": library}
    assert places(configured(hooks(command(f"{ROOT}/h.sh")), files)) == expected


def test_a_launcher_may_source_the_file_that_it_is_given(configured):
    files = {"run": '#!/bin/sh\n. "$(dirname "$0")/$1.sh"\n', "h.sh": "jq .tool_args\n"}
    assert places(configured(hooks(command(f"{ROOT}/run h")), files)) == [("HT303", "h.sh", 1)]


def test_two_scripts_cannot_share_stdin(configured):
    files = dict.fromkeys(["a.py", "b.py"], "import json, sys\njson.load(sys.stdin)\n")
    both = command(f"python3 {ROOT}/a.py && python3 {ROOT}/b.py")
    assert [each.code for each in lint(configured(hooks(both), files))] == ["HT304"]


@pytest.mark.parametrize(
    ("first_line", "start", "is_reported"),
    [
        ("#!/bin/sh", "", True),
        ("", "", True),
        ("#!/bin/bash", "sh", True),
        ("#!/bin/sh", "bash", False),
        ("#!/usr/bin/env bash", "", False),
    ],
)
def test_which_shell_reads_a_script(configured, first_line, start, is_reported):
    files = {"h.sh": f"{first_line}\n[[ -f a ]] && make\n"}
    found = places(configured(hooks(command(f"{start} {ROOT}/h.sh")), files))
    assert found == ([("HT335", "h.sh", 2)] if is_reported else [])


@pytest.mark.parametrize(
    ("handler", "gap"),
    [
        (command("jq -r .tool_input.file_path | xargs npx prettier --write"), None),
        (command(f"python3 {ROOT}/plain.py"), None),
        (command(f"node {ROOT}/h.mjs"), Gap.JAVASCRIPT),
        (command("node -e 'process.exit(0)'"), Gap.JAVASCRIPT),
        (command(f"{ROOT}/tool"), Gap.JAVASCRIPT),
        (command(f"{ROOT}/launch.sh"), Gap.JAVASCRIPT),
        (command("ruby -e 1"), Gap.LANGUAGE),
        (command("Get-Date", shell="powershell"), Gap.LANGUAGE),
        (command("echo 'a"), Gap.SYNTAX),
        (command(f"{ROOT}/gone.sh"), Gap.NOT_FOUND),
        (command('sh "$TOOLS"/a.sh'), Gap.NOT_FOUND),
        (command("npx some-guard check"), Gap.PROGRAM),
        (command(f"python3 {ROOT}/classes.py"), Gap.IN_PART),
        (command("python3 -c 'import runpy; runpy.run_module(\"a\")'"), Gap.IN_PART),
        (command("python3 -m some_guard"), Gap.PROGRAM),
        ({"type": "prompt", "prompt": "is it safe?"}, Gap.NO_COMMAND),
    ],
    ids=str,
)
def test_why_a_handler_is_not_read(configured, handler, gap):
    files = {
        "plain.py": "",
        "h.mjs": "",
        "tool": "#!/usr/bin/env node\n",
        "launch.sh": '#!/bin/sh\nexec node "$(dirname "$0")/h.mjs"\n',
        "classes.py": "class Hook:\n    def run(self): sys.stdin.read()\nHook().run()\n",
    }
    configuration = configured(hooks(handler), files)
    assert examine(configuration, CodeReader())[1] == [gap]


@pytest.mark.parametrize(
    ("second", "is_reported"),
    [
        ("jq $OPTS", False),
        ('jq -r "$@"', False),
        ("OPTS='-n 1'; jq $OPTS", False),
        ("OPTS='. a.json'; jq -r $OPTS", False),
        ("jq $(cat options)", False),
        ("grep $OPTS", False),
        ("sed $OPTS", False),
        ('jq -r "$FILTER"', True),
        ("FILTER=.cwd; jq -r $FILTER", True),
        ('grep "$WORD"', True),
    ],
)
def test_words_that_may_name_a_file_are_no_second_read_of_stdin(configured, second, is_reported):
    files = {"h.sh": f"#!/bin/bash\nevent=$(cat)\n{second}\n"}
    found = lint(configured(hooks(command(f"{ROOT}/h.sh $ARGUMENTS")), files))
    assert ("HT304" in [each.code for each in found]) == is_reported
