"""The shell's builtins, and programs that work on files."""

from hooktypes.shell.programs.record import CONVENTIONS, UNFAMILIAR, Access, Program, each

_NO_PATHS = Program(Access.NONE)
_CONTEXT = "-e|--regexp -A|--after-context -B|--before-context -m|--max-count"
# The options that every search has, under the names that `effects/searches.py` looks for.
_SEARCH_FLAGS = (
    "-i|--ignore-case -v|--invert-match -w|--word-regexp -l|--files-with-matches -c|--count"
)
GREP = Program(
    texts=f"{_CONTEXT} -C|--context -d|--directories -D|--devices --exclude --exclude-dir --label"
    " --binary-files --group-separator",
    attached="--color|--colour",
    inputs="-f|--file --exclude-from",
    filters="--include",
    flags=f"{_SEARCH_FLAGS} -r|--recursive -R|--dereference-recursive -x|--line-regexp -a|--text"
    " -L|--files-without-match -q|--silent|--quiet -F|--fixed-strings -G|--basic-regexp"
    " -E|--extended-regexp -P|--perl-regexp -z|--null-data --no-ignore-case --null",
    pattern="-e -f",
    passes_input=True,
    reaches="searches",
    lists="searches",
)
_RIPGREP = GREP._replace(
    texts=f"{_CONTEXT} -C|--context -t|--type -T|--type-not -r|--replace -j|--threads --type-add"
    " -M|--max-columns -d|--maxdepth|--max-depth -E|--encoding --color --colors --sort --sortr"
    " --max-filesize --engine --pre-glob --path-separator --context-separator --type-clear"
    " --field-match-separator --field-context-separator --pre --hostname-bin",
    attached="",
    inputs="-f|--file --ignore-file",
    filters="-g|--glob --iglob",
    flags=f"{_SEARCH_FLAGS} -x|--line-regexp -a|--text -q|--quiet -F|--fixed-strings --files"
    " -S|--smart-case -s|--case-sensitive -U|--multiline -L|--follow -.|--hidden --no-hidden"
    " -u|--unrestricted --no-ignore --ignore --passthrough|--passthru --null --null-data",
    unsafe="--pre --hostname-bin -z|--search-zip",
)
_SILVER_SEARCHER = GREP._replace(
    texts="-A -B -C -m|--max-count -G|--file-search-regex --ignore --ignore-dir --ignore-file"
    " --depth --pager --match|--regexp --type",
    inputs="-p|--path-to-ignore",
    filters="",
    flags=f"{_SEARCH_FLAGS} -L|--files-without-match -Q|-F|--literal -S|--smart-case --hidden"
    " -s|--case-sensitive -f|--follow -u|--unrestricted -U|--skip-vcs-ignores -a|--all-types"
    " -t|--all-text -g|--filename-pattern --passthrough|--passthru",
    pattern="--regexp",
    unsafe="--pager",
)
_COPY = Program(
    texts="-S|--suffix -t|--target-directory",
    flags="-T|--no-target-directory -n|--no-clobber -L|--dereference -u|--update",
    copies=True,
    reaches="copies",
)
MOVE = _COPY._replace(operands=Access.REMOVE, takes_folders=True)
_RECURSIVE = "-r|-R|--recursive"
_DRY_RUN = "--dry-run -h|--help"
_FORMAT = Program(Access.WRITE, texts=CONVENTIONS.texts, read_only="--check --diff")
# Addresses, `s` without its flags `w` and `e`, and the commands that only print or skip.
_SED_THAT_PRINTS = (
    r"(?:/(?:[^/\\\[\n]|\\.|\[[^/\n]*?\])*+/I?"
    r"|s([/|#,@:])(?:(?:(?!\1)[^\\\[\n]|\\.|\[(?:(?!\1).)*?\])*+\1){2}[gpiI\d]*"
    r"|[\d\s,;$!{}~+=pPdDqQnNlgGhHx])*+"
)

ROWS = {
    **each(": true false test [ [[ (( sleep cd set shift shopt", Program(Access.NONE, silent=True)),
    **each("echo let expr seq yes kill exit pushd popd export declare typeset", _NO_PATHS),
    **each("local readonly unset read mapfile readarray eval trap alias return", _NO_PATHS),
    **each("type which stat printenv", _NO_PATHS),
    **each("dirname realpath", Program(Access.NONE, texts="--relative-to", lists="naming")),
    **each("wc cmp cksum md5 md5sum shasum sha1sum sha256sum sha512sum", Program(measures=True)),
    **each("logger pgrep pkill tldr whatis apropos whereis help info", _NO_PATHS),
    **each("dir du", Program(Access.LIST, texts="-I|--ignore --exclude --hide")),
    **each("head tail", Program(texts="-n|--lines -c|--bytes", passes_input=True)),
    **each("grep egrep fgrep zgrep rgrep ggrep ugrep", GREP),
    **each("ag ack", _SILVER_SEARCHER),
    **each(
        "sed gsed",
        Program(
            texts="-e|--expression -l|--line-length",
            attached="-i|-I|--in-place",
            inputs="-f|--file",
            pattern="-e -f",
            in_place="-i",
            unsafe="-f",
            safe_script=_SED_THAT_PRINTS,
            passes_input=True,
        ),
    ),
    **each(
        "awk gawk mawk nawk",
        Program(
            texts="-F|--field-separator -v|--assign -e|--source -i|--include",
            inputs="-f|--file",
            pattern="-e -f",
            in_place="-i",
            unsafe="-f -E|--exec -l|--load -o -p -d",
            safe_script=r"(?s)(?!.*(?:system|@|getline))(?>.*?print[^>|]*|.*)",
            passes_input=True,
        ),
    ),
    **each(
        "jq yq",
        Program(texts="--indent", inputs="-f|--from-file", pattern="-f", in_place="-i|--inplace"),
    ),
    **each("trash trash-put rimraf", Program(Access.REMOVE, takes_folders=True)),
    **each("rmdir unlink", Program(Access.REMOVE)),
    **each("tee sponge", Program(Access.REPLACE, in_place="-a|--append")),
    **each("rename mkfifo dos2unix unix2dos venv virtualenv", Program(Access.WRITE)),
    **each("vi vim nvim ex ed nano emacs sudoedit", Program(Access.EDIT, texts="-c --cmd")),
    **each("chmod chown chgrp chattr setfacl", Program(Access.WRITE, recursive="-R|--recursive")),
    **each(
        "gzip gunzip bzip2 bunzip2 xz unxz",
        Program(
            Access.EDIT,
            flags="-d|--decompress",
            read_only="-c|--stdout -k|--keep -l|--list -t|--test",
            recursive="-r|--recursive",
        ),
    ),
    **each(
        "find gfind",
        Program(
            Access.NONE,
            texts="-name -iname -lname -path -ipath -wholename -regex -iregex -printf -perm -user"
            " -group",
            unsafe="-delete -exec -execdir -ok -okdir -fprint -fprint0 -fprintf -fls",
            single_dash=True,
            reaches="find",
            lists="find",
        ),
    ),
    **each(
        "fd fdfind",
        Program(
            Access.NONE,
            texts="-e|--extension -t|--type -E|--exclude -d|--max-depth -S|--size -j|--threads"
            " --changed-within --changed-before --search-path -c|--color -o|--owner --min-depth",
            flags="-H|--hidden --no-hidden -I|--no-ignore --ignore -u|--unrestricted -L|--follow"
            " -g|--glob -F|--fixed-strings -p|--full-path -l|--list-details",
            unsafe="-x|--exec -X|--exec-batch",
            reaches="fd",
            lists="fd",
        ),
    ),
    **each(
        "tar gtar bsdtar",
        Program(
            texts="--exclude --strip-components --transform --owner --group --mode --mtime -b"
            " -H|--format -f|--file -C|--directory -I|--use-compress-program --to-command",
            inputs="-T|--files-from -X|--exclude-from",
            flags="-c|--create -r|--append -u|--update -x|--get|--extract -O|--to-stdout"
            " -h|--dereference -k|--keep-old-files",
            unsafe="-c -r -u -x -I --to-command --checkpoint-action --remove-files --delete"
            " --rsh-command --index-file -F|--info-script",
            dashless=True,
            reaches="archives",
            lists="archives",
        ),
    ),
    **each("7z 7za", Program(attached="-o -p -x -t -m", reaches="archives")),
    **each(
        "hooktypes+install hooktypes+uninstall hooktypes+init",
        Program(
            texts="--scope --project --options --hooktypes",
            read_only=f"{_DRY_RUN} --check --remind",
            reaches="configuring",
        ),
    ),
    **each(
        "claude+plugin+disable claude+plugin+uninstall claude+plugin+remove",
        Program(Access.NONE, texts="-s|--scope", read_only=_DRY_RUN, reaches="configuring"),
    ),
    **each("black isort rustfmt ruff+format", _FORMAT),
    **each("prettier gofmt goimports shfmt", UNFAMILIAR._replace(in_place="-w|--write")),
    **each("clang-format autopep8 yapf", UNFAMILIAR._replace(in_place="-i|--in-place")),
    **each("perl ruby", Program(texts="-e -E -M -I", in_place="-i", unsafe="-e -E -M")),
    "basename": Program(Access.NONE, texts="-s|--suffix", flags="-a|--multiple", lists="naming"),
    "cat": Program(),
    "cp": _COPY._replace(recursive=f"{_RECURSIVE} -a|--archive"),
    "curl": Program(
        texts="-X|--request -A|--user-agent -u|--user --data-raw --output-dir -H|--header"
        " -d|--data -F|--form -w|--write-out",
        inputs="-T|--upload-file -K|--config",
        outputs="-o|--output -D|--dump-header -c|--cookie-jar --trace --trace-ascii --stderr"
        " --etag-save --libcurl --hsts --alt-svc",
        unsafe="-O|--remote-name --remote-name-all -K",
        safe_script=r"(?s)(?!--write-out=(?:@|.*%output\{)).*",
    ),
    "csplit": Program(Access.NONE, texts="-f|--prefix -b|--suffix-format -n|--digits"),
    "cut": Program(
        texts="-d|--delimiter -f|--fields -c|--characters -b|--bytes", passes_input=True
    ),
    "dd": _NO_PATHS,
    "diff": Program(
        texts="-x|--exclude -I|--ignore-matching-lines -L|--label -U -C -W|--width -F",
        inputs="-X|--exclude-from",
        flags="-r|--recursive -N|--new-file -q|--brief -y|--side-by-side",
        reaches="diffs",
    ),
    "fallocate": Program(Access.WRITE, texts="-l|--length -o|--offset"),
    "file": Program(inputs="-f|--files-from -m|--magic-file", unsafe="-C|--compile", measures=True),
    "install": _COPY._replace(
        texts=f"-m|--mode -o|--owner -g|--group {_COPY.texts}", in_place="-d|--directory"
    ),
    "link": _COPY,
    "ln": _COPY._replace(flags=f"-s|--symbolic -r|--relative -f|--force {_COPY.flags}"),
    "ls": Program(
        Access.LIST,
        texts="-I|--ignore --hide",
        flags="-a|--all -A|--almost-all -d|--directory -F|--classify",
        lists="naming",
    ),
    "man": Program(Access.NONE, texts="-P|--pager -C|--config-file", unsafe="-P -C -H|--html"),
    "mktemp": Program(Access.NONE, texts="-p --suffix", attached="--tmpdir", lists="naming"),
    "mkdir": Program(Access.WRITE, texts="-m|--mode"),
    "mv": MOVE,
    "openssl": Program(inputs="-in -key", outputs="-out -keyout", single_dash=True),
    "patch": Program(
        Access.WRITE,
        texts="-p|--strip -d|--directory -i|--input -F|--fuzz -z|--suffix",
        outputs="-o|--output -r|--reject-file",
        flags="-R|--reverse",
        read_only="--dry-run",
        reaches="patches",
    ),
    "printf": Program(Access.NONE, builds_words=True),
    "readlink": Program(Access.NONE, flags="-f|--canonicalize", lists="naming"),
    "rg": _RIPGREP,
    "rm": Program(Access.REMOVE, flags="-d|--dir", recursive=_RECURSIVE),
    "rsync": Program(
        texts="-e|--rsh -f|--filter --exclude --include --rsync-path --chmod --chown --port"
        " --bwlimit --timeout --suffix --max-size --min-size --info",
        inputs="--exclude-from --include-from --files-from --password-file",
        outputs="--log-file",
        flags="-L|--copy-links -k|--copy-dirlinks -R|--relative -u|--update -d|--dirs",
        read_only="-n|--dry-run --list-only",
        recursive="-r|--recursive -a|--archive",
        unsafe="-e --rsync-path",
        copies=True,
        reaches="copies",
    ),
    "scp": Program(
        texts="-P -o -J -l -c -S",
        inputs="-F",
        keys="-i",
        unsafe="-o -F -S",
        recursive="-r",
        copies=True,
        reaches="copies",
    ),
    "shred": Program(Access.REPLACE, texts="-n|--iterations -s|--size", flags="-u|--remove"),
    "shuf": Program(texts="-n|--head-count", outputs="-o|--output", passes_input=True),
    "sort": Program(
        texts="-t|--field-separator -k|--key --compress-program",
        outputs="-o|--output",
        unsafe="--compress-program",
        passes_input=True,
    ),
    "split": Program(
        Access.NONE, texts="-l|--lines -b|--bytes -n|--number -C -a -t", unsafe="--filter"
    ),
    "tac": Program(passes_input=True),
    "touch": Program(Access.WRITE, texts="-d|--date -t", inputs="-r|--reference"),
    "tr": Program(Access.NONE, passes_input=True),
    "tree": Program(Access.LIST, texts="-I -P -L", outputs="-o", unsafe="-R"),
    "truncate": Program(Access.REPLACE, texts="-s|--size", inputs="-r|--reference"),
    "uniq": Program(
        Access.NONE, texts="-f|--skip-fields -s|--skip-chars -w|--check-chars", passes_input=True
    ),
    "unzip": Program(texts="-d -P", reaches="archives"),
    "wget": Program(
        outputs="-O|--output-document -o|--output-file -P|--directory-prefix",
        unsafe="-e|--execute --use-askpass",
    ),
    "xxd": Program(Access.NONE, texts="-c -g -l -s -o", unsafe="-r"),
    "zstd": Program(flags="-d|--decompress -c|--stdout", outputs="-o", in_place="--rm"),
    "zip": Program(
        texts="-P|--password -b -n -t -Z",
        flags="-r|--recurse-paths -y|--symlinks -m|--move -d|--delete",
        unsafe="-T -TT",
        reaches="archives",
    ),
}
