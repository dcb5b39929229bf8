"""What common programs do with their arguments. Any other program reads all of them."""

from enum import Enum
from typing import NamedTuple


class Access(Enum):
    NONE = "does not open"
    LIST = "lists"  # opens it only if it is a folder
    READ = "reads"
    WRITE = "writes"
    REPLACE = "replaces"  # with all that is in it
    REMOVE = "removes"  # with all that is in it, but not what a link leads to


class FileProgram(NamedTuple):
    """Every field but `operands` and `copies` lists options."""

    operands: Access = Access.READ
    texts: str = ""  # their value is no path
    inputs: str = ""  # their value is read
    outputs: str = ""  # their value is written
    filters: str = ""  # their value is a glob for the files to search
    script: str = ""  # unless one of them is given, the first operand is a pattern or a verb
    in_place: str = ""  # with them the operands are written
    harmless: str = ""  # with them the operands are only read
    copies: bool = False  # the last operand is where the others go


UNFAMILIAR = FileProgram(
    texts="--message --title --body --description --exclude --ignore --grep",
    outputs="-o --output --out --output-file --outfile --out-file --output-dir --outdir",
    in_place="--in-place --inplace --write --fix",
)
_NO_PATHS = FileProgram(Access.NONE)
_GREP = FileProgram(
    texts="-e --regexp -A -B -C -m -d -D --exclude --exclude-dir --label --max-count --context"
    " --after-context --before-context",
    inputs="-f --file --exclude-from",
    filters="--include",
    script="-e --regexp -f --file",
)
_SED = FileProgram(
    texts="-e --expression -l",
    inputs="-f --file",
    script="-e --expression -f --file",
    in_place="-i -I --in-place",
)
_AWK = FileProgram(
    texts="-F -v -e --source -i --include",
    inputs="-f --file",
    script="-e --source -f --file",
    in_place="-i --include",
)
_JQ = FileProgram(
    texts="--indent", inputs="-f --from-file", script="-f --from-file", in_place="-i --inplace"
)
_COPY = FileProgram(texts="-S --suffix", copies=True)
_MOVE = _COPY._replace(operands=Access.REMOVE)
_COMPRESS = FileProgram(Access.WRITE, harmless="-c --stdout -k --keep -l --list -t --test")
_FORMAT = FileProgram(Access.WRITE, UNFAMILIAR.texts, harmless="--check --diff")
_GIT_HISTORY = FileProgram(texts="-S -G --grep --author --format --pretty", outputs="--output")
_GIT_MESSAGE = FileProgram(Access.NONE, texts="-m --message", inputs="-F --file")


def _each(names: str, program: FileProgram) -> dict[str, FileProgram]:
    return {name.replace("+", " "): program for name in names.split()}


FILE_PROGRAMS = {
    **_each("echo printf : true false test [ [[ (( let expr seq sleep yes tr kill exit", _NO_PATHS),
    **_each("cd pushd popd export declare typeset local readonly unset set shift", _NO_PATHS),
    **_each("read mapfile readarray eval trap alias return shopt command type which", _NO_PATHS),
    **_each("basename dirname realpath readlink stat man printenv logger pgrep pkill", _NO_PATHS),
    **_each("ls dir tree du", FileProgram(Access.LIST, "-I --ignore --exclude --hide -P")),
    **_each("grep egrep fgrep zgrep git+grep", _GREP),
    **_each("sed gsed", _SED),
    **_each("awk gawk mawk nawk", _AWK),
    **_each("jq yq", _JQ),
    **_each("cp ln", _COPY),
    **_each("mv git+mv", _MOVE),
    **_each("rm rmdir unlink trash trash-put rimraf", FileProgram(Access.REMOVE)),
    **_each("tee sponge rename shred mkfifo dos2unix unix2dos sudoedit", FileProgram(Access.WRITE)),
    **_each("vi vim nvim ex ed nano emacs", FileProgram(Access.WRITE, "-c --cmd")),
    **_each("chmod chown chgrp chattr setfacl", FileProgram(Access.WRITE)),
    **_each("gzip gunzip bzip2 bunzip2 xz unxz", _COMPRESS),
    **_each("black isort rustfmt ruff+format", _FORMAT),
    **_each("prettier gofmt goimports shfmt", UNFAMILIAR._replace(in_place="-w --write")),
    **_each("clang-format autopep8 yapf", UNFAMILIAR._replace(in_place="-i --in-place")),
    **_each("perl ruby", FileProgram(texts="-e -E -M -I", in_place="-i")),
    **_each("aws az gcloud fly flyctl supabase doppler", UNFAMILIAR._replace(script="--")),
    **_each("git+log git+show git+diff git+blame", _GIT_HISTORY),
    **_each("git+tag git+merge git+notes git+branch git+switch git+config", _GIT_MESSAGE),
    **_each("git+status git+check-ignore git+ls-files git+push git+pull git+fetch", _NO_PATHS),
    **_each(
        "kubectl+get kubectl+describe kubectl+delete kubectl+edit",
        FileProgram(Access.NONE, inputs="-f"),
    ),
    "curl": FileProgram(texts="-X -A -u --data-raw", inputs="-T -K", outputs="-o --output -D -c"),
    "cut": FileProgram(texts="-d --delimiter -f -c -b"),
    "gh": UNFAMILIAR._replace(texts=f"-t -b -m -n --notes --search --jq {UNFAMILIAR.texts}"),
    "git checkout": FileProgram(Access.REPLACE, "-b -B --orphan"),
    "git clean": FileProgram(Access.REMOVE, "-e --exclude", harmless="-n --dry-run"),
    "git commit": _GIT_MESSAGE._replace(operands=Access.READ, texts="-m --message --trailer"),
    "git restore": FileProgram(Access.REPLACE, "-s --source"),
    "git rm": FileProgram(Access.REMOVE, harmless="--cached -n --dry-run"),
    "git stash": FileProgram(Access.WRITE, "-m --message"),
    "install": _COPY._replace(texts="-m --mode -o --owner -g --group", in_place="-d --directory"),
    "mkdir": FileProgram(Access.WRITE, "-m --mode"),
    "node": UNFAMILIAR._replace(texts=f"-e --eval -p --print {UNFAMILIAR.texts}"),
    "openssl": FileProgram(inputs="-in -key", outputs="-out -keyout"),
    "patch": FileProgram(Access.WRITE, "-p", "-i --input", "-o --output", harmless="--dry-run"),
    "python": UNFAMILIAR._replace(texts=f"-c {UNFAMILIAR.texts}"),
    "rg": _GREP._replace(
        texts=f"-t --type -T --type-not -r --replace -j -M {_GREP.texts}",
        filters="-g --glob --iglob",
    ),
    "rsync": _COPY._replace(texts="-e --rsh -f --filter --exclude --include"),
    "scp": _COPY._replace(texts="-P -o -J", inputs="-i -F"),
    "sort": FileProgram(texts="-t -k", outputs="-o --output"),
    "tar": FileProgram(texts="--exclude", inputs="-f --file -T -X -C --directory"),
    "touch": FileProgram(Access.WRITE, "-d --date -t", "-r --reference"),
    "truncate": FileProgram(Access.WRITE, "-s --size", "-r --reference"),
    "unzip": FileProgram(texts="-x", outputs="-d"),
    "wget": FileProgram(outputs="-O --output-document -o -P --directory-prefix"),
}
