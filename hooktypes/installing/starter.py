"""The policy and the test that `hooktypes init` writes."""

import os
import re
from string import Template

from hooktypes.git_process import GitUnavailable, run_git
from hooktypes.guards.repository import ChangesBranch
from hooktypes.loading import LoadError
from hooktypes.matching.errors import MatcherError

GUARD = "guard.py"
_USUAL_BRANCHES = ("main", "master", "trunk")

# With this, uv sets the guard up in a teammate's fresh clone. A uv project needs none.
_SCRIPT_BLOCK = "# /// script\n# dependencies = []\n# ///\n"

_POLICY = Template('''\
"""What Claude Code may do in this project. A rule with no reason says what it found."""

from hooktypes import (
    HOOKS,
    OUTSIDE,
    SECRETS,
    ChangesBranch,
    LosesWork,
    On,
    Reads,
    Removes,
    Runs,
    Writes,
)


def register(on: On) -> None:
    on(LosesWork()).ask()
    on(ChangesBranch($pattern, "release/*")).deny("open a pull request")
    on(Runs("git push -f|--force|+*")).deny("no force pushes")
    on(Removes(OUTSIDE)).deny()
    on(Reads(SECRETS, "!tests/fixtures/")).deny()
    on(Writes(HOOKS)).ask()
    on(Runs("kubectl apply|delete", unless="--dry-run")).ask("this changes the cluster")
''')

_TEST = Template('''\
"""What guard.py decides. Run it with pytest. The commands are judged, and never run."""

import os
import subprocess
from pathlib import Path
from unittest import SkipTest

try:
    from hooktypes.testing import Hooks
except ModuleNotFoundError:
    # The guard runs without hooktypes in this environment, so a teammate may lack it.
    raise SkipTest("add hooktypes to the project: uv add --dev <its URL>") from None

BRANCH = $branch


def test_decisions(hooks: Hooks, tmp_path: Path) -> None:
    # A scratch repository on the protected branch, with a secret and one uncommitted file.
    (tmp_path / ".env").write_text("KEY=secret")
    (tmp_path / "app.py").write_text("unsaved = True")
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    on_branch = ["symbolic-ref", "HEAD", f"refs/heads/{BRANCH}"]
    for words in (["init", "-q"], on_branch, ["add", "app.py"]):
        subprocess.run(["git", *words], cwd=tmp_path, env=environment, check=True)

    hooks.load(Path(__file__).with_name("guard.py"))
    hooks.project = tmp_path
    hooks.expect(
        {
            "git status": "pass",
            "rm -rf build": "pass",
            "git reset --hard": "ask",
            "git commit -m 'Fix it'": "deny",
            "git switch -c my-fix && git commit -m 'Fix it'": "pass",
            "git push --force origin my-fix": "deny",
            "rm -rf /usr/local": "deny",
            "cat .env": "deny",
            "grep -r KEY .": "deny",
            "grep -r TODO .": "pass",
            "echo {} > .claude/settings.json": "ask",
            "kubectl delete pod web": "ask",
            "kubectl apply --dry-run=client -f web.yaml": "pass",
        }
    )
''')


def starter_files(branch: str, is_uv_project: bool = False) -> dict[str, str]:
    """The text of each file, by its name. Raises LoadError if no branch can have that name."""
    pattern = branch.replace("|", "[|]")
    refusal = LoadError(f"{branch!r} is no name of a branch", fix="give one name with --branch")
    if re.search(r"[*?[\x00-\x1f]", branch):
        raise refusal
    try:
        ChangesBranch(pattern)
    except MatcherError:
        raise refusal from None
    block = "" if is_uv_project else _SCRIPT_BLOCK
    return {
        GUARD: block + _POLICY.substitute(pattern=_literal(pattern)),
        f"test_{GUARD}": _TEST.substitute(branch=_literal(branch)),
    }


def _literal(text: str) -> str:
    """A Python string, in double quotes where formatters would have them."""
    return f'"{text}"' if repr(text) == f"'{text}'" and '"' not in text else repr(text)


def default_branch(folder: str) -> str:
    """What a remote calls its default, or else the branch that is most likely to be it."""
    try:
        return _default_branch(folder)
    except GitUnavailable as error:
        cause = f"the default branch is not known, since {error}"
        raise LoadError(cause, fix="name it with --branch") from None


def _default_branch(folder: str) -> str:
    def ask(*words: str) -> str:
        return os.fsdecode(run_git(folder, *words) or b"")

    refs = ask("for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes")
    defaults = dict(re.findall(r"^refs/remotes/(.+)/HEAD refs/remotes/\1/(.+)", refs, re.M))
    if defaults:
        return str(defaults.get("origin") or next(iter(defaults.values())))
    shared = re.findall(r"^refs/remotes/[^/]+/(.+) $", refs, re.M)
    local = re.findall(r"^refs/heads/(.+) $", refs, re.M)
    current = ask("symbolic-ref", "-q", "HEAD").removesuffix("\n").removeprefix("refs/heads/")
    # The branch that the checkout first left is the one that it was made with.
    moves = ask("reflog", "--format=%gs", "HEAD", "--") if current in local else ""
    first = re.findall(r"^checkout: moving from ([^ ]+) to ", moves, re.M)[-1:]
    usual = [ask("config", "init.defaultBranch").strip(), *_USUAL_BRANCHES]
    likely = [name for name in usual if name in shared]
    likely += [name for name in (*usual, *first) if name in local]
    return str(next(iter(likely), current or _USUAL_BRANCHES[0]))
