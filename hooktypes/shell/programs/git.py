"""git and its subcommands."""

from collections.abc import Sequence

from hooktypes.shell.programs.files import GREP, MOVE
from hooktypes.shell.programs.record import UNFAMILIAR, Access, Program, each

_HISTORY = Program(
    texts="-n|--max-count -S -G --grep --author --committer --since --until --after"
    " --before --skip -L",
    attached="--format --pretty -U|--unified --diff-filter --stat --word-diff --color-words -M -C",
    outputs="--output",
    unsafe="--ext-diff",
    flags="--all -i|--regexp-ignore-case -E|--extended-regexp -g|--walk-reflogs",
)
_MESSAGE = Program(Access.NONE, texts="-m|--message", inputs="-F|--file")
_STRATEGY = "-s|--strategy -X|--strategy-option"
_FETCH = "--upload-pack --depth --deepen --shallow-since --shallow-exclude --refmap --filter"
_REFS = "--sort --format --points-at"

ROWS = {
    "git": Program(
        texts="-c --work-tree --namespace --super-prefix --config-env --attr-source",
        attached="--exec-path",
        inputs="--git-dir",
        folder="-C",
        flags="-p|--paginate --bare --no-replace-objects --glob-pathspecs --noglob-pathspecs"
        " --icase-pathspecs --no-lazy-fetch -h|--help -v|--version",
        neutral="-P|--no-pager --no-optional-locks --no-advice --literal-pathspecs",
        unsafe="-c --config-env --exec-path",
        subcommands=True,
        own_options_first=True,
    ),
    **each(
        "git+log git+show git+diff git+diff-tree git+whatchanged",
        _HISTORY._replace(reaches="git", lists="git"),
    ),
    **each("git+ls-tree git+rev-parse git+status", Program(Access.NONE, lists="git")),
    **each(
        "git+apply git+am",
        Program(
            texts="-p -C --directory --include --exclude --whitespace",
            flags="-R|--reverse",
            read_only="--check --stat --numstat --summary --cached",
            reaches="patches",
        ),
    ),
    "git archive": Program(
        texts="--format --prefix --remote --exec",
        outputs="-o|--output",
        unsafe="--exec",
        reaches="git",
        lists="git",
    ),
    "git blame": _HISTORY,
    "git cat-file": Program(reaches="git"),
    "git check-ignore": Program(Access.NONE),
    "git checkout-index": Program(Access.REPLACE, texts="--prefix", reaches="git"),
    "git format-patch": _HISTORY._replace(outputs="-o|--output-directory --output", reaches="git"),
    "git ls-files": Program(Access.NONE, texts="-x|--exclude", lists="git"),
    **each("git+reset git+read-tree", Program(Access.NONE, reaches="git")),
    **each(
        "git+cherry-pick git+revert",
        Program(Access.NONE, texts=f"-m|--mainline {_STRATEGY}", flags="-n|--no-commit"),
    ),
    "git bisect run": Program(wraps=0),
    "git branch": Program(
        Access.NONE,
        texts=f"-u|--set-upstream-to {_REFS}",
        unsafe="-d|--delete -D -m|--move -M -c|--copy -C -f|--force -u --unset-upstream"
        " --edit-description",
    ),
    "git checkout": Program(
        Access.REPLACE,
        texts="-b -B --orphan --conflict",
        inputs="--pathspec-from-file",
        reaches="git",
    ),
    "git clean": Program(
        Access.REMOVE,
        texts="-e|--exclude",
        flags="-f|--force",
        read_only="-n|--dry-run",
        reaches="git",
    ),
    "git clone": UNFAMILIAR._replace(
        texts=f"-b|--branch -o|--origin -c|--config -j|--jobs --template -u|{_FETCH}",
        unsafe="-c -u --template",
    ),
    "git commit": Program(
        texts="-m|--message -C|--reuse-message -c|--reedit-message --author --date --fixup"
        " --squash --trailer --cleanup",
        attached="-u|--untracked-files -S|--gpg-sign",
        inputs="-F|--file -t|--template",
    ),
    "git config": Program(
        Access.NONE,
        inputs="-f|--file",
        unsafe="-e|--edit --add --replace-all --unset --unset-all --rename-section"
        " --remove-section",
    ),
    "git difftool": Program(scripts="-x|--extcmd"),
    "git fetch": Program(
        Access.NONE, texts=f"-j|--jobs -o|--server-option {_FETCH}", unsafe="--upload-pack"
    ),
    "git filter-branch": UNFAMILIAR._replace(
        scripts="--tree-filter --index-filter --env-filter --msg-filter --commit-filter --setup"
    ),
    "git grep": GREP._replace(
        texts=f"--max-depth --threads {GREP.texts}",
        attached=f"-O|--open-files-in-pager {GREP.attached}",
        unsafe="-O",
        passes_input=False,
        reaches="git",
        lists="git",
    ),
    "git init": UNFAMILIAR._replace(texts="-b|--initial-branch --template --object-format"),
    "git ls-remote": Program(
        Access.NONE, texts="--upload-pack --exec", unsafe="--upload-pack --exec"
    ),
    "git merge": _MESSAGE._replace(texts=f"-m|--message {_STRATEGY}"),
    "git mv": MOVE._replace(read_only="-n|--dry-run"),
    "git notes": _MESSAGE,
    "git pull": Program(Access.NONE, texts=f"{_STRATEGY} {_FETCH}", unsafe="--upload-pack"),
    "git push": Program(
        Access.NONE,
        texts="-o|--push-option --repo --receive-pack|--exec",
        flags="-u|--set-upstream -f|--force -d|--delete -n|--dry-run -q|--quiet -v|--verbose"
        " --tags",
        unsafe="--receive-pack",
    ),
    "git rebase": Program(Access.NONE, texts=f"--onto {_STRATEGY}", scripts="-x|--exec"),
    "git reflog": Program(
        Access.NONE, attached="--expire --expire-unreachable", outputs="--output"
    ),
    "git restore": Program(
        Access.REPLACE, texts="-s|--source", flags="-S|--staged -W|--worktree", reaches="git"
    ),
    "git rm": Program(Access.REMOVE, read_only="--cached -n|--dry-run", reaches="git"),
    "git stash": Program(Access.WRITE, texts="-m|--message", outputs="--output", reaches="git"),
    "git submodule foreach": Program(flags="--recursive -q|--quiet", wraps=0, joins=True),
    "git subtree": UNFAMILIAR._replace(texts="-P|--prefix -m|--message"),
    "git switch": Program(
        Access.NONE, texts="-c|--create -C|--force-create --orphan", reaches="git"
    ),
    "git tag": _MESSAGE._replace(
        texts=f"-m|--message -u|--local-user {_REFS}", unsafe="-d|--delete -f|--force"
    ),
    "git update-ref": Program(Access.NONE, texts="-m"),
    "git worktree": UNFAMILIAR._replace(texts="-b -B --reason"),
}


def prints_revision(name: str, words: Sequence[str]) -> bool:
    """Whether a command such as "git rev-parse" prints the name of one branch or commit."""
    if name == "git branch":
        return "--show-current" in words
    is_question = name in ("git rev-parse", "git symbolic-ref", "git merge-base")
    return is_question and not all(word.startswith("-") for word in words)
