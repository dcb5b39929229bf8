"""`Program`: what one program does with its words."""

from collections.abc import Sequence
from enum import Enum
from functools import cache

from hooktypes.shell.options import Arguments, Options
from hooktypes.shell.records import NamedTuple


class Access(Enum):
    NONE = "does not open"
    LIST = "lists"  # opens it only if it is a folder
    READ = "reads"
    WRITE = "writes"
    EDIT = "reads and writes"
    REPLACE = "replaces"  # the old content is gone
    REMOVE = "removes"  # but not what a link leads to


class Program(NamedTuple):
    """A field of text lists options, each with all of its spellings: `-u|--user -o|--output`.

    An option that is not listed is read both with and without a value, so a gap cannot hide a
    command.
    """

    operands: Access = Access.READ

    # What follows each option.
    flags: str = ""  # nothing
    texts: str = ""  # a value that is no path
    attached: str = ""  # such a value, but only in the same word
    inputs: str = ""  # a path that is read
    keys: str = ""  # a credential's path, which is used to log in and is never shown
    outputs: str = ""  # a path that is written
    filters: str = ""  # a glob for the files to search
    folder: str = ""  # the folder to work in
    scripts: str = ""  # shell text that is run

    # What else an option means. One that is listed only here is a flag.
    pattern: str = ""  # unless one of them is given, the first operand is a pattern or a script
    in_place: str = ""  # the operands are written
    read_only: str = ""  # the operands are only read
    recursive: str = ""  # what is in a folder is reached too
    inert: str = ""  # the wrapped command does not run
    neutral: str = ""  # it cannot change what a subcommand does, so an allow-list lets it precede
    unsafe: str = ""  # it writes or runs something, in a way that no other field says
    # A regex for the scripts, given as `pattern` says, that neither write nor run anything.
    # With no `pattern`, each operand must fit it, and each option as `--name=value`.
    safe_script: str | None = None

    conventions: bool = False  # unlisted options such as `--output` mean what they usually do
    single_dash: bool = False  # `-name` is one option, and not a cluster of four
    subcommands: bool = False  # the first operand is a subcommand, which may have its own row
    own_options_first: bool = False  # its options mean nothing after the subcommand
    dashless: bool = False  # its first word is a cluster of options, even with no dash
    runs_operands: bool = False  # each operand is a task to run, or changes what a task runs
    copies: bool = False  # the last operand is where the others go
    takes_folders: bool = False  # it reaches what is in a folder, with no option
    # For a program that finds files by itself: the modules of `shell/effects/` that work out what
    # it does to them, and which paths it prints.
    reaches: str | None = None
    lists: str | None = None

    wraps: int | None = None  # it runs the command that starts after this many operands
    joins: bool = False  # that command's words are joined and given to a shell
    takes_text: bool = False  # a first word with a blank in it is given to a shell
    opens_shell: bool = False  # with no command, a shell reads the standard input
    after_dashes: bool = False  # the command starts after `--`
    versioned: bool = False  # the command's name may have a version, as in `vercel@latest`
    remote: bool = False  # the command runs on another machine or in a container
    may_wrap: bool = False  # like an unfamiliar program, it may run what its words spell
    is_shell: bool = False

    silent: bool = False  # it prints nothing
    measures: bool = False  # it prints a size, a sum or a type, and nothing that a file holds
    passes_input: bool = False  # it prints some of its standard input
    builds_words: bool = False  # it can make a word from pieces, so the text need not spell it

    @property
    def options(self) -> Options:
        return _options(self)

    def split(self, words: Sequence[str], until_operand: int = 0) -> Arguments:
        return self.options.split(words, until_operand)

    def with_options_of(self, other: "Program") -> "Program":
        """This program, which also takes those options of `other` that it does not list."""
        own, added = self.options.names, {}
        for field in _OPTION_LISTS:
            entries = (entry.split("|") for entry in getattr(other, field).split())
            new = ("|".join(each for each in entry if each not in own) for entry in entries)
            added[field] = " ".join([getattr(self, field), *filter(None, new)]).strip()
        return self._replace(**added)  # type: ignore[arg-type]


_OPTION_LISTS = [name for name, default in Program._field_defaults.items() if default == ""]


@cache
def _options(row: Program) -> Options:
    valued = f"{row.texts} {row.inputs} {row.outputs} {row.filters} {row.folder} {row.scripts}"
    valued += f" {row.keys}"
    meanings = f"{row.in_place} {row.read_only} {row.inert} {row.neutral} {row.unsafe}"
    meanings += f" {row.recursive}"
    return Options(valued, f"{row.flags} {meanings}", row.attached, row.single_dash)


def each(names: str, program: Program) -> dict[str, Program]:
    """One row for each of `names`, in which `git+mv` stands for `git mv`."""
    return {name.replace("+", " "): program for name in names.split()}


UNFAMILIAR = Program(conventions=True)
# What options usually mean, for the paths of a program that has `conventions`.
CONVENTIONS = Program(
    texts="--message --title --body --description --exclude --ignore --grep",
    outputs="-o --output --out --output-file --outfile --out-file --output-dir --outdir",
    in_place="--in-place --inplace --write --fix",
)
