"""The shell's builtins, and programs that work on files."""

from hooktypes.shell.programs.record import CONVENTIONS, UNFAMILIAR, Access, Program, each

_NO_PATHS = Program(Access.NONE)
GREP = Program(
    texts="-e|--regexp -A|--after-context -B|--before-context -C|--context -m|--max-count"
    " -d|--directories -D|--devices --exclude --exclude-dir --label",
    inputs="-f|--file --exclude-from",
    filters="--include",
    flags="-r|--recursive -R|--dereference-recursive",
    pattern="-e -f",
)
_COPY = Program(
    texts="-S|--suffix -t|--target-directory", flags="-T|--no-target-directory", copies=True
)
MOVE = _COPY._replace(operands=Access.REMOVE)
_FORMAT = Program(Access.WRITE, texts=CONVENTIONS.texts, read_only="--check --diff")

ROWS = {
    **each(": true false test [ [[ (( sleep cd set shift shopt", Program(Access.NONE, silent=True)),
    **each("echo let expr seq yes tr kill exit pushd popd export declare typeset", _NO_PATHS),
    **each("local readonly unset read mapfile readarray eval trap alias return", _NO_PATHS),
    **each("type which basename dirname realpath readlink stat man printenv", _NO_PATHS),
    **each("logger pgrep pkill tldr whatis apropos whereis help info", _NO_PATHS),
    **each("ls dir du", Program(Access.LIST, texts="-I|--ignore --exclude --hide")),
    **each("head tail", Program(texts="-n|--lines -c|--bytes", passes_input=True)),
    **each("uniq tac", Program(passes_input=True)),
    **each("grep egrep fgrep zgrep", GREP._replace(passes_input=True)),
    **each(
        "sed gsed",
        Program(
            texts="-e|--expression -l|--line-length",
            attached="-i|-I|--in-place",
            inputs="-f|--file",
            pattern="-e -f",
            in_place="-i",
        ),
    ),
    **each(
        "awk gawk mawk nawk",
        Program(
            texts="-F|--field-separator -v|--assign -e|--source -i|--include",
            inputs="-f|--file",
            pattern="-e -f",
            in_place="-i",
        ),
    ),
    **each(
        "jq yq",
        Program(texts="--indent", inputs="-f|--from-file", pattern="-f", in_place="-i|--inplace"),
    ),
    **each("cp ln", _COPY),
    **each("rm rmdir unlink trash trash-put rimraf", Program(Access.REMOVE)),
    **each("tee sponge rename shred mkfifo dos2unix unix2dos sudoedit", Program(Access.WRITE)),
    **each("vi vim nvim ex ed nano emacs", Program(Access.WRITE, texts="-c --cmd")),
    **each("chmod chown chgrp chattr setfacl", Program(Access.WRITE)),
    **each(
        "gzip gunzip bzip2 bunzip2 xz unxz",
        Program(Access.WRITE, read_only="-c|--stdout -k|--keep -l|--list -t|--test"),
    ),
    **each("black isort rustfmt ruff+format", _FORMAT),
    **each("prettier gofmt goimports shfmt", UNFAMILIAR._replace(in_place="-w|--write")),
    **each("clang-format autopep8 yapf", UNFAMILIAR._replace(in_place="-i|--in-place")),
    **each("perl ruby", Program(texts="-e -E -M -I", in_place="-i")),
    "cat": Program(),
    "curl": Program(
        texts="-X|--request -A|--user-agent -u|--user --data-raw",
        # `@file` in one of the first three names a file.
        inputs="-H|--header -d|--data -F|--form -T|--upload-file -K|--config",
        outputs="-o|--output -D|--dump-header -c|--cookie-jar",
        flags="-O|--remote-name",
    ),
    "cut": Program(texts="-d|--delimiter -f|--fields -c|--characters -b|--bytes"),
    "find": Program(
        Access.LIST,
        outputs="-fprint -fprint0 -fprintf -fls",
        unsafe="-delete",
        single_dash=True,
    ),
    "install": _COPY._replace(
        texts=f"-m|--mode -o|--owner -g|--group {_COPY.texts}", in_place="-d|--directory"
    ),
    "mkdir": Program(Access.WRITE, texts="-m|--mode"),
    "mv": MOVE,
    "openssl": Program(inputs="-in -key", outputs="-out -keyout", single_dash=True),
    "patch": Program(
        Access.WRITE,
        texts="-p|--strip",
        inputs="-i|--input",
        outputs="-o|--output",
        read_only="--dry-run",
    ),
    "printf": Program(Access.NONE, builds_words=True),
    "rg": Program(
        texts="-e|--regexp -A|--after-context -B|--before-context -C|--context -m|--max-count"
        " -t|--type -T|--type-not -r|--replace -j|--threads -M|--max-columns -d|--max-depth",
        inputs="-f|--file --ignore-file --pre --hostname-bin",
        filters="-g|--glob --iglob",
        pattern="-e -f",
        unsafe="--pre --hostname-bin",
    ),
    "rsync": Program(texts="-e|--rsh -f|--filter --exclude --include", copies=True),
    "scp": Program(texts="-P -o -J", inputs="-i -F", copies=True),
    "sort": Program(
        texts="-t|--field-separator -k|--key --compress-program",
        outputs="-o|--output",
        unsafe="--compress-program",
        passes_input=True,
    ),
    "tar": Program(
        texts="--exclude",
        inputs="-f|--file -T|--files-from -X|--exclude-from -C|--directory",
        flags="-c|--create -r|--append -u|--update -x|--get|--extract -O|--to-stdout",
    ),
    "touch": Program(Access.WRITE, texts="-d|--date -t", inputs="-r|--reference"),
    "tree": Program(Access.LIST, texts="-I -P -L", outputs="-o"),
    "truncate": Program(Access.WRITE, texts="-s|--size", inputs="-r|--reference"),
    "unzip": Program(texts="-x", outputs="-d"),
    "wget": Program(outputs="-O|--output-document -o|--output-file -P|--directory-prefix"),
}
