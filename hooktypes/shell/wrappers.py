"""Programs that run another command or a piece of shell text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hooktypes.shell.find import find_actions
from hooktypes.shell.limits import filled
from hooktypes.shell.nodes import UNKNOWN, UnknownWords
from hooktypes.shell.options import Arguments, split_arguments
from hooktypes.shell.programs import options_of, program_name


class Launch(NamedTuple):
    """What a wrapper starts: the command in `argv`, or shell text with `argv` as `$0 $1 …`.

    The text is `script`, or is read from `script_file`, where `-` is the standard input.
    `own_words` are the wrapper's arguments that it does not hand on.
    """

    argv: Sequence[str] = ()
    script: str | None = None
    script_file: str | None = None
    folder: str = ""
    environment: Sequence[str] = ()
    own_words: Sequence[str] = ()


class Wrapper(NamedTuple):
    valued: str = ""  # options that take a value
    operands: int = 0  # words between the options and the command
    script: str = ""  # options whose value is shell text
    folder: str = ""  # options whose value is the working folder
    inert: str = ""  # options with which nothing runs
    joins: bool = False  # the command's words are joined and given to a shell
    opens_shell: bool = False  # with no command, a shell reads the standard input
    after_dashes: bool = False  # the command starts after `--`

    def split(self, words: Sequence[str]) -> Arguments:
        if self.after_dashes and "--" in words:
            words = words[words.index("--") :]
        valued = f"{self.valued} {self.script} {self.folder}"
        return split_arguments(words, valued, until_operand=self.operands + 1)


SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "mksh", "ash", "rbash", "fish", "csh", "tcsh")

_UV = Wrapper(
    "-p --python -w --with --with-editable --with-requirements --from --project --package --extra"
    " --group --no-group --only-group --env-file --index --default-index -i --index-url"
    " --extra-index-url -f --find-links --cache-dir --config-file --color --exclude-newer"
    " --no-extra --python-platform --resolution --prerelease --index-strategy --link-mode",
    folder="--directory",
)
_NPX = Wrapper("-p --package -w --workspace --prefix --registry --cache", script="-c --call")
_CONDA = Wrapper("-n --name -p --prefix", folder="--cwd")
_CONTAINER = Wrapper(
    "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network"
    " --platform -l --label -m --memory --cpus --entrypoint --add-host -h --hostname --restart",
    operands=1,
)
_SU = Wrapper("-s --shell -g --group -G -w", 1, "-c --command --session-command", opens_shell=True)
_TMUX = Wrapper("-e -f -F -n -s -t -x -y", folder="-c", joins=True)
_TIMEOUT = Wrapper("-k -s --kill-after --signal", operands=1)

WRAPPERS = {
    **dict.fromkeys(("builtin", "nohup", "setsid", "noglob", "nocorrect", "busybox"), Wrapper()),
    **dict.fromkeys(("unbuffer", "chronic", "fakeroot", "valgrind", "torsocks"), Wrapper()),
    **dict.fromkeys(("setpriv", "prlimit", "firejail", "cross-env", "eatmydata"), Wrapper()),
    **dict.fromkeys(("chrt", "taskset", "faketime", "gosu", "su-exec"), Wrapper(operands=1)),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "hatch run", "rye run"), Wrapper()),
    **dict.fromkeys(("pixi run", "bundle exec", "asdf exec", "pyenv exec"), Wrapper()),
    **dict.fromkeys(("git bisect run", "rbenv exec"), Wrapper()),
    **dict.fromkeys(("uv run", "uv tool run", "uvx"), _UV),
    **dict.fromkeys(("npx", "npm exec", "npm x", "pnpm dlx", "yarn dlx", "bunx", "bun x"), _NPX),
    **dict.fromkeys(("pnpm exec", "yarn exec"), Wrapper()),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), _CONDA),
    **dict.fromkeys(("docker run", "docker exec", "podman run", "podman exec"), _CONTAINER),
    **dict.fromkeys(("docker compose run", "docker compose exec"), _CONTAINER),
    **dict.fromkeys(("direnv exec", "rustup run", "setarch"), Wrapper(operands=1)),
    **dict.fromkeys(("tmux new", "tmux new-session", "tmux new-window"), _TMUX),
    **dict.fromkeys(("timeout", "gtimeout"), _TIMEOUT),
    "caffeinate": Wrapper("-t -w"),
    "chroot": Wrapper("--userspec --groups", operands=1, opens_shell=True),
    "command": Wrapper(inert="-v -V"),
    "doas": Wrapper("-u -C -a", opens_shell=True),
    "dotenv": Wrapper("-e -f -v -c"),
    "env": Wrapper("-u --unset -a --argv0", script="-S --split-string", folder="-C --chdir"),
    "exec": Wrapper("-a"),
    "flock": Wrapper("-w -E --timeout --wait --conflict-exit-code", 1, "-c --command"),
    "git submodule foreach": Wrapper(joins=True),
    "ionice": Wrapper("-c -n -p -P -u --class --classdata"),
    "kubectl exec": Wrapper(options_of("kubectl").valued, operands=1),
    "ltrace": Wrapper("-a -e -l -n -o -p -s -u"),
    "mise exec": Wrapper("-j --jobs", script="-c --command", after_dashes=True),
    "nice": Wrapper("-n --adjustment"),
    "nix-shell": Wrapper(operands=99, script="--run --command"),
    "nsenter": Wrapper("-t -S -G --target --setuid --setgid", opens_shell=True),
    "pipx run": Wrapper("--spec --python"),
    "pkexec": Wrapper("--user"),
    "runuser": _SU._replace(valued=f"{_SU.valued} -u --user"),
    "script": Wrapper(operands=1, script="-c --command"),
    "ssh": Wrapper(
        "-b -B -c -D -e -E -F -i -I -J -l -L -m -o -O -p -Q -R -S -w -W",
        operands=1,
        joins=True,
        opens_shell=True,
    ),
    "sshpass": Wrapper("-p -f -d -P"),
    "stdbuf": Wrapper("-i -o -e --input --output --error"),
    "strace": Wrapper("-a -b -e -E -I -o -O -p -P -s -S -u -X"),
    "su": _SU,
    "sudo": Wrapper(
        "-u -g -h -p -r -t -C -R -T -U --user --group --host --prompt --role --type"
        " --close-from --chroot --command-timeout --other-user",
        folder="-D --chdir",
        inert="-l --list -e --edit -v --validate",
        opens_shell=True,
    ),
    "systemd-run": Wrapper("-u --unit -p --property -E --setenv --uid --gid"),
    "time": Wrapper("-f --format -o --output"),
    "unshare": Wrapper("-R -S -G --root --setuid --setgid", folder="-w --wd", opens_shell=True),
    "watch": Wrapper("-n --interval", joins=True),
    "xargs": Wrapper(
        "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars"
    ),
    "xvfb-run": Wrapper("-n -s -e -f -p -w --server-num --server-args"),
}
_GROUPS = {name.rsplit(" ", cut)[0] for name in WRAPPERS for cut in (1, 2) if " " in name}
_EXTRA_SCRIPTS = {"git rebase": "-x --exec", "git difftool": "-x --extcmd"}


def launches(argv: Sequence[str], stdin: str = UNKNOWN) -> Iterable[Launch]:
    """What the command in `argv` starts, given the text on its standard input."""
    name, words = program_name(argv[0]), argv[1:]
    if name in SHELLS:
        return _shell(words)
    if name == "find":
        return (Launch(command, own_words=words) for command in find_actions(words))
    if name == "xargs":
        return _xargs(words, stdin)
    if name == "parallel":
        return _parallel(words, stdin)
    if name.rstrip("0123456789.") == "python":
        return _python_module(words)
    folders: list[str] = []
    while name in _GROUPS:
        program, _, subcommand = name.partition(" ")
        given = split_arguments(words, options_of(program, subcommand).valued, until_operand=1)
        if not given.operands:
            return []
        if name == "git" and (alias := _git_alias(given)):
            return [alias]
        folders += given.values("-C --directory")
        name, words = f"{name} {given.operands[0]}", given.operands[1:]
    if scripts := _EXTRA_SCRIPTS.get(name):
        return [Launch(script=text) for text in split_arguments(words, scripts).values(scripts)]
    return _wrapped(name, words, folders) if name in WRAPPERS else []


def _wrapped(name: str, words: Sequence[str], folders: list[str]) -> list[Launch]:
    wrapper = WRAPPERS[name]
    if name in ("su", "runuser"):
        words = [word for word in words if word != "-"]
    given = wrapper.split(words)
    if given.has(wrapper.inert):
        return []
    folder = "".join((folders + given.values(wrapper.folder))[-1:])
    command = given.operands[0 if name == "runuser" and given.has("-u") else wrapper.operands :]
    own = words[: len(words) - len(command)]
    if scripts := given.values(wrapper.script):
        if name == "env":
            # `env -S` splits its text, and the words after it go on as further arguments.
            end = next(i for i, word in enumerate(words, 1) if word.endswith(scripts[0]))
            return [Launch([name, *words[end:]], f'env {scripts[0]} "$@"', folder=folder)]
        return [Launch(script=script, folder=folder) for script in scripts]
    start = 0
    while start < len(command) and (command[start] == "-" or _is_assignment(command[start])):
        start += 1
    if start == len(command):
        return [Launch(script_file="-")] if wrapper.opens_shell else []
    if wrapper.joins and not (name == "watch" and given.has("-x --exec")):
        return [Launch(script=" ".join(command), folder=folder, own_words=own)]
    if name.startswith(("npx", "npm", "pnpm", "yarn", "bun", "uv", "pipx")):
        command[start] = re.sub(r"(?<=\w)(@|==)[^/]*$", "", command[start][:500])
    return [Launch(command[start:], folder=folder, environment=command[:start], own_words=own)]


def _is_assignment(word: str) -> bool:
    name, equals, value = word.partition("=")
    return bool(equals) and "/" not in name and not value.startswith("=")


def _shell(words: Sequence[str]) -> list[Launch]:
    letters, index = "", 0
    while index < len(words) and words[index].startswith(("-", "+")):
        word = words[index]
        index += 1
        if word in ("-", "--"):
            break
        if word.startswith("--"):
            index += word in ("--rcfile", "--init-file")
            letters += "c" * (word == "--command")
        else:
            index += word.count("o") + word.count("O")
            letters += word
    operands = words[index:]
    if "n" in letters and "+" not in letters:
        return []
    if "c" in letters:
        return [Launch(operands[1:], operands[0])] if operands else []
    if operands and "s" not in letters:
        return [Launch(operands, script_file=operands[0], own_words=operands)]
    return [Launch(["sh", *operands], script_file="-")]


def _xargs(words: Sequence[str], stdin: str) -> Iterator[Launch]:
    # `-i` takes a value only when it is attached.
    words = ["-I" + (w[2:] or "{}") if w == "-i" or w.startswith("-i{") else w for w in words]
    given = WRAPPERS["xargs"].split(words)
    command, own = given.operands or ["echo"], given.values("-a --arg-file")
    marks = given.values("-I -J --replace") or ["{}"] * given.has("--replace")
    items = _xargs_items(UNKNOWN if given.has("-a --arg-file") else stdin, given, bool(marks))
    if marks:
        for item in items or [UNKNOWN]:
            yield Launch(filled(command, marks[-1], item), own_words=own)
        return
    items = [UnknownWords(item) if UNKNOWN in item else item for item in items]
    sizes = [int(size) for size in given.values("-n --max-args") if re.fullmatch("[1-9]", size)]
    size = sizes[-1] if sizes else len(items) or 1
    for start in range(0, len(items) or 1, size):
        yield Launch([*command, *items[start : start + size]], own_words=own)


def _xargs_items(text: str, given: Arguments, by_line: bool) -> list[str]:
    if delimiters := given.values("-d --delimiter") or ["\n"] * given.has("-0 --null"):
        delimiter = delimiters[-1].replace("\\n", "\n")
        return [item for item in text.removesuffix("\n").split(delimiter) if item]
    ends = r"\n" if by_line else r"\s"
    items = re.findall(rf"""(?:[^{ends}'"\\]+|'[^'\n]*'|"[^"\n]*"|\\.)++""", text)
    unquote = r"""'([^']*)'|"([^"]*)"|\\(.)"""
    return [re.sub(unquote, r"\1\2\3", item.lstrip(" \t")) for item in items]


def _parallel(words: Sequence[str], stdin: str) -> Iterable[Launch]:
    rest = split_arguments(
        words, "-j --jobs -n -N -S -a --delay --joblog", until_operand=1
    ).operands
    end = rest.index(":::") if ":::" in rest else len(rest)
    template = " ".join(rest[:end])
    items = [item for item in rest[end:] if item != ":::"] or stdin.splitlines() or [UNKNOWN]
    template = template if "{}" in template else template + " {}"
    return (Launch(script=filled([template], "{}", item)[0]) for item in items)


def _python_module(words: Sequence[str]) -> list[Launch]:
    """`python -m pip install` is `pip install`."""
    for index, word in enumerate(words):
        if found := re.fullmatch(r"-[bBEIOPqsSu]*m(.*)", word):
            command = [*filter(None, found.groups()), *words[index + 1 :]]
            return [Launch(command)] if command else []
        if not word.startswith("-") or word == "-c":
            break
    return []


def _git_alias(given: Arguments) -> Launch | None:
    """The command behind `git -c alias.p='push -f' p`."""
    name, *rest = given.operands
    for setting in given.values("-c"):
        key, _, text = setting.partition("=")
        if key.lower() == f"alias.{name.lower()}":
            script = text[1:] if text.startswith("!") else f"git {text}"
            return Launch(["git", *rest], f'{script} "$@"')
    return None
