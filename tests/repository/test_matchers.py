import os
import pickle
import shutil

import pytest

from hooktypes import ChangesBranch, LosesWork, MatcherError, Writes, git_process
from hooktypes.shell.effects import git_answers
from tests.workspace import call, module

LOSES, MAIN = LosesWork(), ChangesBranch("main", "release/*")


def prepare(scene, command):
    done = scene.bash(command)
    assert done.returncode == 0, done.stderr


def answers(scene, matcher, table):
    assert {command: scene.judge(matcher, command).answer for command in table} == table


@pytest.mark.parametrize(
    ("command", "found"),
    [
        ("git reset --hard", "changes to lib/c.py and 1 more"),
        ("git checkout -- src", "changes to src/a.py"),
        ("git clean -fd", "the untracked docs/new.md"),
        ("git stash drop", "the stashed changes to src/b.py"),
        ("git branch -D unmerged", "commits that only unmerged has"),
        ("git worktree remove -f ../topic", "changes to ../topic/src/b.py"),
    ],
)
def test_it_says_what_would_be_lost(dirty, command, found):
    assert dirty.judge(LOSES, f"ls; {command}").found == f"that `{command}` would discard {found}"


def test_a_rule_with_no_reason_says_what_it_found(work, dirty):
    source = module('on(LosesWork()).ask()\non(ChangesBranch("main")).deny()')
    reasons = {
        "git restore src": "`git restore src` would discard changes to src/a.py",
        "git push": "`git push` would change the branch main on origin",
    }
    for command, reason in reasons.items():
        answer = work.answer(source, call(command=command) | {"cwd": str(dirty.project)})
        assert answer["hookSpecificOutput"]["permissionDecisionReason"] == reason


def test_a_file_that_is_named_is_meant(dirty):
    table = {
        "rm docs/new.md": False,
        "cd docs && rm -rf './new.md'": False,
        "pytest > docs/new.md": False,
        "jq . src/a.py > tmp && mv tmp src/a.py": False,
        "sed -i s/a/b/ src/a.py": False,
        "rm docs/*.md": True,
        "find . -name new.md -delete": True,
        "rm src/a.py": True,
        ": > docs/new.md": True,
        "mv docs/guide.md docs/new.md": True,
    }
    answers(dirty, LOSES, table)


def test_words_that_only_a_run_could_tell(dirty, clean):
    for command in ('git checkout -- "$FILE"', 'rm -rf "$DIR"', "git diff | git apply -R"):
        assert dirty.judge(LOSES, command).answer is None
        assert clean.judge(LOSES, command).answer is False
    answers(dirty, LOSES, {'rm -rf "build/$X"': False, 'git branch -D "$B"': None})
    table = {
        'git push origin "$BRANCH"': None,
        'git push origin "fix/$ISSUE"': False,
        'git push origin "release/$V"': None,
        'cd "$DIR" && git commit -m x': None,
        'git switch -c "$B" && git commit -m x && git push origin HEAD': False,
        'git push -u origin "$(git branch --show-current)"': False,
        'git switch main; git push origin "$(git rev-parse --abbrev-ref HEAD)"': True,
        "git reset --soft $(git merge-base HEAD main)": False,
    }
    answers(clean, MAIN, table)


def test_to_pull_a_branch_is_not_to_change_it(clean):
    prepare(clean, "git push -q origin main pushed:refs/heads/release/1 && git switch -q main")
    prepare(clean, "git reset -q --hard HEAD~1")
    pulls = ["git pull", "git pull --rebase origin main", "git merge --ff-only origin/main"]
    pulls += ["git fetch && git rebase", "git reset --hard @{u}", "git switch release/1"]
    pulls += ["git switch feature && git fetch origin main:main"]
    answers(clean, MAIN, dict.fromkeys(pulls, False))
    table = {"git pull origin pushed": True, "git switch release/1 && git commit -m x": True}
    answers(clean, MAIN, table)


def test_the_repositorys_own_settings_count(clean):
    prepare(clean, "git config alias.nuke '!git branch -D' && git config alias.up 'push origin'")
    answers(clean, LOSES, {"git nuke unmerged": True, "git nuke merged": False})
    answers(clean, MAIN, {"git up main": True, "git up feature": False, "git push": False})
    prepare(clean, "git branch -qu origin/main && git config push.default upstream")
    answers(clean, MAIN, {"git push": True})


def test_commits_on_a_detached_head_are_lost_by_leaving_it(clean):
    prepare(clean, "git switch -qd && git commit -q --allow-empty -m loose")
    answers(clean, LOSES, {"git switch main": True, "git switch -c keep && git switch main": False})


def test_a_stash_that_is_applied_may_be_dropped(dirty):
    prepare(dirty, "git stash apply -q")
    answers(dirty, LOSES, {"git stash drop": False, "git stash drop; git restore src/b.py": True})


def test_untracked_folders_odd_names_and_renames(clean):
    prepare(clean, "mkdir new && echo x > new/file && git mv lib/c.py lib/d.py")
    answers(clean, LOSES, {"git clean -f": False, "git clean -fd": True, "git reset --hard": False})
    (clean.project / os.fsdecode(b'src/a b\n"\xff*.py')).write_text("work")
    answers(clean, LOSES, {"git clean -f": True, "rm -rf src": True, "rm -rf docs": False})


def test_a_conflict_is_work_once_it_is_settled(clean):
    prepare(clean, "git switch -qc one && echo one > src/a.py && git commit -qam one")
    prepare(clean, "git switch -q - && echo two > src/a.py && git commit -qam two")
    assert "CONFLICT" in clean.bash("git merge one").stdout
    commands = ["git checkout --ours src/a.py", "git reset --hard", "git merge --abort"]
    answers(clean, LOSES, dict.fromkeys(commands, False))
    prepare(clean, "echo both > src/a.py")
    answers(clean, LOSES, dict.fromkeys(commands, True))
    answers(clean, LOSES, {"git add src && git commit --no-edit && git reset --hard": False})


def test_to_abort_a_rebase_discards_the_edits_made_during_it(clean):
    prepare(clean, "echo work >> src/b.py")
    answers(clean, LOSES, {"git rebase --abort": False})
    assert clean.bash("git stash -q && git rebase -x false main").returncode == 1
    answers(clean, LOSES, {"git rebase --abort": False})
    prepare(clean, "echo more >> src/a.py")
    answers(clean, LOSES, {"git rebase --abort": True, "git rebase --continue": False})
    prepare(clean, "git rebase --abort && ! grep -q more src/a.py")


def test_a_class_in_a_glob_pathspec(dirty):
    table = {"git restore ':(glob)*/[ab].py'": True, "git restore ':(glob)*/[!a].py'": False}
    answers(dirty, LOSES, table)


def test_a_checkout_whose_files_lie_elsewhere(clean):
    prepare(clean, "git config core.worktree ../../other && git add -A && git commit -qm moved")
    answers(clean, LOSES, {"git reset --hard": False})
    prepare(clean, "echo work > ../other/keep.txt")
    answers(clean, LOSES, {"git reset --hard": True})


def test_explain_says_what_was_found(work, dirty):
    work.write("hooks.py", module("on(LosesWork()).ask()"))
    payload = call(command="git stash drop") | {"cwd": str(dirty.project)}
    shown = work.hooktypes("explain", "hooks.py", "--payload", work.write("call.json", payload))
    assert "would discard the stashed changes to src/b.py" in shown.stdout


def test_submodules(clean):
    prepare(clean, 'git -c protocol.file.allow=always submodule -q add "$PWD/../remote.git" deps/a')
    prepare(clean, "git commit -qm deps")
    commands = ["git submodule update -f", "git submodule foreach git reset --hard", "rm -rf deps"]
    commands += ["git reset --hard --recurse-submodules", "git -c submodule.recurse checkout -f"]
    answers(clean, LOSES, dict.fromkeys(commands, False))
    prepare(clean, "echo work > deps/a/src/a.py")
    answers(clean, LOSES, dict.fromkeys(commands, True) | {"git reset --hard": False})


def test_it_changes_nothing_and_runs_no_program_of_the_repositorys(dirty):
    mark = dirty.folder / "ran"
    keys = "core.fsmonitor core.pager diff.external diff.x.textconv filter.x.clean filter.x.process"
    for key in (*keys.split(), "gpg.program"):
        prepare(dirty, f"git config {key} 'touch {mark}; cat'")
    prepare(dirty, "git config filter.x.required true && git config log.showSignature true")
    (dirty.project / ".gitattributes").write_text("* filter=x diff=x\n")
    # Git reads a file, through its filter, only if its time has changed.
    prepare(dirty, "touch -t 200001010000 src/b.py assets/logo.svg")

    def files():
        paths = (dirty.project / ".git").rglob("*")
        return {path: path.stat().st_mtime_ns for path in paths}

    before = files()
    for command in ("git reset --hard HEAD~1", "git stash drop", "git clean -f", "rm -rf src"):
        assert dirty.judge(LOSES, command).answer is True
    assert dirty.judge(MAIN, "git switch pushed; git push --all").answer is True
    assert files() == before
    assert not mark.exists()
    dirty.bash("git status")
    assert mark.exists()


def test_git_is_started_only_for_a_command_that_could_match(dirty, monkeypatch):
    monkeypatch.setattr(git_answers, "run_git", lambda *words, **_: pytest.fail(str(words)))
    for matcher in (LOSES, MAIN):
        commands = ["go test ./...", "git -C src status", "echo git reset --hard", "git add -A"]
        commands += ["git stash", "git pull", "git branch -a", "make > new.log", "rm -f missing"]
        answers(dirty, matcher, dict.fromkeys(commands, False))
    answers(dirty, LOSES, {"git commit -m x && git push": False, "git clean -n": False})
    answers(dirty, MAIN, {"git reset --hard": False, "rm -rf src": False})


@pytest.mark.parametrize(
    ("command", "questions"),
    [
        ("git reset --hard", ["config", "status"]),
        ("git clean -fd", ["config", "status", "clean"]),
        ("git commit -m x", ["for-each-ref"]),
    ],
)
def test_all_rules_share_gits_answers(dirty, monkeypatch, command, questions):
    asked = []

    def run_git(folder, *words, **options):
        asked.append(words[0])
        return git_process.run_git(folder, *words, **options)

    monkeypatch.setattr(git_answers, "run_git", run_git)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(dirty.project))
    rules = (LOSES | MAIN) & ~Writes("*.lock")
    assert rules.explain({"tool": "Bash", "command": command, "cwd": str(dirty.project)}).matched
    assert asked == questions


def test_outside_a_repository_nothing_matches(clean):
    commands = ["git reset --hard", "git push origin main", "rm -rf ./*", 'rm -rf "$X"']
    shutil.rmtree(clean.project / ".git")
    for matcher in (LOSES, MAIN):
        answers(clean, matcher, dict.fromkeys(commands, False))


@pytest.mark.parametrize(
    ("program", "found"),
    [("exec sleep 60", "longer than the limit"), ("echo oh >&2; exit 128", "git failed: oh")],
)
def test_it_cannot_tell_when_git_fails_or_is_slow(clean, monkeypatch, program, found):
    fake = clean.folder / "bin" / "git"
    fake.parent.mkdir()
    fake.write_text(f"#!/bin/sh\n{program}\n")
    fake.chmod(0o755)
    monkeypatch.setitem(clean.environment, "PATH", f"{fake.parent}:{os.environ['PATH']}")
    if "sleep" in program:
        monkeypatch.setattr(git_answers, "MOST_SECONDS", git_process.MOST_SECONDS / 40)
    for matcher in (LOSES, MAIN):
        verdict = clean.judge(matcher, "git reset --hard HEAD~1")
        assert verdict.answer is None
        assert found in verdict.found


def test_a_damaged_index_cannot_tell(clean):
    (clean.project / ".git" / "index").write_text("damaged")
    assert clean.judge(LOSES, "git reset --hard").answer is None


def test_a_text_with_too_many_ways_names_the_limit(clean):
    text = "".join(f"test -e x && git branch b{n}; " for n in range(20)) + "git commit -m x"
    verdict = clean.judge(MAIN, text)
    assert (verdict.answer, "more than 128 ways" in verdict.found) == (None, True)


@pytest.mark.parametrize(
    "names", [(), ("",), ("main|master",), ("^main$",), ("main master",), (["main"],), ("a", "!b")]
)
def test_a_name_that_would_never_match_is_refused(names):
    with pytest.raises(MatcherError):
        ChangesBranch(*names)


def test_they_are_values():
    assert pickle.loads(pickle.dumps((LOSES, MAIN))) == (LosesWork(), MAIN)
    assert (repr(LOSES), repr(MAIN)) == ("LosesWork()", "ChangesBranch('main', 'release/*')")
