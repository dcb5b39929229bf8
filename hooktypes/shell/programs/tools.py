"""Build tools, package managers and the clients of clouds. `wrappers` has what they launch."""

from hooktypes.shell.programs.record import UNFAMILIAR, Access, Program, each

_tool = UNFAMILIAR._replace(subcommands=True)._replace
_plain = UNFAMILIAR._replace

_NODE_FLAGS = (
    "-d -dd --verbose -g|--global -f|--force -y|--yes --json --dry-run --offline --ignore-scripts"
    " --if-present --workspaces -r|--recursive"
)
_KUBERNETES = _tool(
    texts="-n|--namespace --context --kube-context --cluster --user -s|--server --token --as"
    " --as-group --request-timeout -v|--v -o|--output -l|--selector -c|--container"
    " --field-selector",
    inputs="--cache-dir --certificate-authority --client-certificate",
    keys="--kubeconfig --client-key",
    flags="-A|--all-namespaces --all --insecure-skip-tls-verify --warnings-as-errors --debug"
    " --force",
    neutral="-n",
    unsafe="--kubeconfig --post-renderer",
)

ROWS = {
    **each("kubectl oc helm", _KUBERNETES),
    **each(
        "kubectl+get kubectl+describe kubectl+delete kubectl+edit kubectl+apply kubectl+replace",
        Program(Access.NONE, texts="--field-manager", inputs="-f|--filename -k|--kustomize"),
    ),
    **each(
        "docker podman nerdctl",
        _tool(
            texts="-H|--host -c|--context -l|--log-level",
            inputs="--config --tlscacert --tlscert --tlskey",
            flags="--tls --tlsverify",
            neutral="-D|--debug",
            own_options_first=True,
        ),
    ),
    **each(
        "docker+compose podman+compose docker-compose podman-compose",
        _tool(
            texts="-p|--project-name --profile --ansi --progress --parallel",
            inputs="-f|--file --env-file --project-directory",
            flags="--dry-run --compatibility --verbose",
            own_options_first=True,
        ),
    ),
    **each(
        "terraform tofu",
        _tool(
            texts="-var -target",
            inputs="-var-file -state",
            outputs="-out -generate-config-out",
            folder="-chdir",
            flags="-help -version -no-color",
            single_dash=True,
        ),
    ),
    **each("az fly flyctl supabase", _tool(texts="-o|--output", may_wrap=True)),
    **each("brew apt apt-get dnf yum apk gem composer dotnet pipx deno glab", _tool()),
    **each("gradle gradlew mvn mvnw rake", _plain(texts="--tests", runs_operands=True)),
    **each("tox nox pyright", _plain()),
    # These are often given a command to talk about, and do not run it.
    **each(
        "hooktypes claude codex gemini semgrep ast-grep say notify-send cowsay figlet", _plain()
    ),
    **each("jest vitest", _plain(unsafe="-u|--update|--updateSnapshot", outputs="--outputFile")),
    **each(
        "eslint stylelint",
        _plain(texts="-f|--format", inputs="-c|--config", unsafe="-c --rulesdir --plugin --parser"),
    ),
    **each("nl od comm join paste fold column strings", Program()),
    **each("pwd ps id uname whoami df free uptime wait", Program(Access.NONE)),
    **each("break continue print repeat foreach emulate setopt chdir", Program(Access.NONE)),
    "bat": Program(texts="--pager", unsafe="--pager"),
    "just": _plain(runs_operands=True, may_wrap=True),
    "mypy": _plain(
        inputs="--python-executable",
        outputs="--junit-xml",
        unsafe="--python-executable --install-types",
    ),
    "tsc": _plain(outputs="--outFile --outDir"),
    "base64": Program(outputs="-o|--output"),
    "date": Program(Access.NONE, texts="-d|--date -s|--set", inputs="-f|--file", unsafe="-s"),
    "less": Program(
        outputs="-o|--log-file -O|--LOG-FILE",
        unsafe="-k|--lesskey-file --lesskey-src --lesskey-content",
        # After `+` come keys to press. Those that go to a line or search are safe.
        safe_script=r"(?s)(?!\+).*|\++(?:\d*[gGF]?|[/?][^$\0-\x1f]*\$?)",
    ),
    "bun": _tool(texts="-e|--eval -p|--print", folder="--cwd", unsafe="-e -p", may_wrap=True),
    "pytest": _plain(
        texts="-k -m -n|--numprocesses -p -o|--override-ini -W --tb --maxfail --durations",
        inputs="-c|--config-file --rootdir",
        outputs="--basetemp --junitxml|--junit-xml --log-file",
        flags="-q|--quiet -v|--verbose -x|--exitfirst -s -l|--showlocals --lf --ff --co",
        unsafe="-p -o -c --pastebin",
    ),
    "ruff": _tool(
        texts="--select --extend-select --output-format",
        inputs="--config",
        in_place="--fix --fix-only --add-noqa",
        unsafe="--config",
    ),
    **each("java ffmpeg xcodebuild", _plain(single_dash=True)),
    "aws": _tool(
        texts="--profile --region --endpoint-url --output --query --color",
        inputs="--ca-bundle",
        flags="--debug --no-verify-ssl --no-sign-request",
        neutral="--no-cli-pager --no-paginate",
    ),
    "cargo": _tool(
        texts="-Z --color",
        inputs="--config",
        folder="-C",
        neutral="-q|--quiet -v|--verbose --offline --locked --frozen",
        unsafe="--config -Z",
    ),
    "gcloud": _tool(
        texts="--project --account --configuration --format --verbosity", flags="-q|--quiet"
    ),
    "gh": _tool(
        texts="-R|--repo --hostname -t|--title -b|--body -m -n|--notes -S|--search -q|--jq"
    ),
    "gh api": _plain(
        texts="-X|--method -f|--raw-field -H|--header",
        inputs="-F|--field --input",
        unsafe="-X -f -F --input",
    ),
    "gh search": Program(Access.NONE),
    "go": _tool(
        texts="-run -exec -toolexec -vettool -ldflags -gcflags",
        outputs="-o -coverprofile -cpuprofile -memprofile -trace -outputdir",
        folder="-C",
        unsafe="-exec -toolexec -vettool -ldflags -gcflags -w",
        single_dash=True,
    ),
    "make": _plain(
        texts="-E|--eval -o|--old-file -W|--what-if",
        inputs="-f|--makefile|--file -I|--include-dir",
        folder="-C|--directory",
        flags="-k|--keep-going -B|--always-make -n|--dry-run",
        neutral="-s|--quiet|--silent",
        unsafe="-E -f",
        runs_operands=True,
    ),
    "node": _plain(
        texts="-e|--eval -p|--print",
        inputs="-r|--require --import --loader",
        unsafe="-e -p -r --import --loader",
        own_options_first=True,
        may_wrap=True,
    ),
    "npm": _tool(
        texts="-w|--workspace --registry --loglevel --tag --access --otp --scope --omit --include"
        " --script-shell --node-options",
        inputs="-C|--prefix --userconfig --cache",
        flags=_NODE_FLAGS,
        neutral="-s|--silent -q|--quiet --no-color",
        unsafe="--script-shell --node-options --userconfig",
    ),
    **each(
        "pip+uninstall uv+pip+uninstall uv+tool+uninstall uv+remove pipx+uninstall poetry+remove",
        Program(Access.NONE, read_only="--dry-run", reaches="configuring"),
    ),
    "pip": _tool(
        texts="--proxy --retries --timeout --trusted-host",
        inputs="--python --cert --cache-dir",
        outputs="--log",
        flags="--isolated --no-input --no-cache-dir",
        neutral="-q|--quiet -v|--verbose --no-color",
        unsafe="--python",
    ),
    "pnpm": _tool(
        texts="-F|--filter --loglevel --reporter",
        folder="-C|--dir",
        flags=f"{_NODE_FLAGS} -w|--workspace-root --no-color",
        neutral="-s|--silent",
        may_wrap=True,
    ),
    "poetry": _tool(
        inputs="-P|--project",
        folder="-C|--directory",
        neutral="-q|--quiet -v|--verbose -n|--no-interaction --no-ansi",
    ),
    "python": _plain(
        texts="-c -m -W -X --check-hash-based-pycs",
        flags="-b -B -d -E -i -I -O -P -q -s -S -u -v -V|--version",
        neutral="-B -I -u",
        unsafe="-c",
        own_options_first=True,
        may_wrap=True,
    ),
    "systemctl": _tool(
        texts="-H|--host -M|--machine -t|--type -p|--property -s|--signal",
        flags="--system --now -q|--quiet -f|--force",
        neutral="--user --no-pager",
    ),
    "uv": _tool(
        texts="--color",
        inputs="--project --config-file --cache-dir",
        folder="--directory",
        flags="-n|--no-cache --no-config",
        neutral="-q|--quiet -v|--verbose --offline --no-progress",
    ),
    "yarn": _tool(
        texts="--registry --mutex",
        inputs="--cache-folder",
        folder="--cwd",
        flags=f"{_NODE_FLAGS} --no-color",
        neutral="-s|--silent",
        may_wrap=True,
    ),
}
