"""Programs that run another command, or a piece of shell text."""

from hooktypes.shell.programs.record import UNFAMILIAR, Access, Program, each

_wrapper = UNFAMILIAR._replace(wraps=0)._replace

_UV = _wrapper(
    texts="-w|--with --from --package --extra --group --no-group --only-group --index"
    " --default-index -i|--index-url --extra-index-url --color --exclude-newer --no-extra"
    " --python-platform --resolution --prerelease --index-strategy --link-mode",
    inputs="-p|--python --with-editable --with-requirements --project --env-file -f|--find-links"
    " --cache-dir --config-file",
    folder="--directory",
    flags="-q|--quiet -v|--verbose -m|--module -s|--script --frozen --locked --no-sync --isolated"
    " --no-project --all-extras --all-groups --all-packages --no-dev --offline --active"
    " --exact --dev --only-dev --no-editable --no-env-file -n|--no-cache -U|--upgrade --refresh",
    versioned=True,
)
_NPX = _wrapper(
    texts="-p|--package -w|--workspace --registry",
    inputs="--prefix --cache",
    scripts="-c|--call",
    flags="-y|--yes --no --no-install -q|--quiet --bun",
    versioned=True,
)
_CONTAINER = _wrapper(
    texts="-e|--env -u|--user -w|--workdir -p|--publish --name --net|--network --platform"
    " -l|--label -m|--memory --cpus --entrypoint --add-host -h|--hostname --restart --cap-add"
    " --cap-drop --gpus --pull --shm-size --ulimit --security-opt --device --dns --expose --tmpfs"
    " --pid --ipc --userns --link --log-driver --log-opt --group-add --volumes-from --index"
    " -a|--attach -c|--cpu-shares --runtime --stop-signal --health-cmd --detach-keys",
    inputs="--env-file --label-file -v|--volume --mount",
    outputs="--cidfile",
    flags="-i|--interactive -t|--tty -T|--no-TTY -d|--detach --rm --privileged --init --no-deps"
    " --read-only -P|--publish-all --build --service-ports -q|--quiet --no-healthcheck"
    " --oom-kill-disable --sig-proxy --remove-orphans --use-aliases --quiet-pull",
    unsafe="--entrypoint --health-cmd",
    wraps=1,
    own_options_first=True,
    remote=True,
)
_CONTAINER_GROUPS = (
    *("docker", "docker+container", "docker+compose", "docker-compose", "nerdctl"),
    *("podman", "podman+container", "podman+compose", "podman-compose"),
)
# Their options are many, and the command follows `--`.
_AFTER_DASHES = _wrapper(after_dashes=True)
_REMOTE = UNFAMILIAR._replace(remote=True)
_SU = _wrapper(
    texts="-s|--shell -g|--group -G|--supp-group -w|--whitelist-environment",
    scripts="-c|--command --session-command",
    flags="-l|--login -m|-p|--preserve-environment",
    wraps=1,
    opens_shell=True,
)

ROWS = {
    **each(
        "sh bash zsh dash ksh mksh ash rbash fish csh tcsh",
        Program(is_shell=True, own_options_first=True),
    ),
    **each("- builtin nohup noglob nocorrect busybox unbuffer chronic fakeroot", _wrapper()),
    **each("valgrind torsocks setpriv prlimit firejail cross-env eatmydata", _wrapper()),
    **each("numactl proxychains proxychains4 run0 tini dumb-init", _wrapper()),
    **each("systemd-inhibit dbus-run-session perf+stat perf+record volta+run", _wrapper()),
    **each("chrt taskset faketime gosu su-exec direnv+exec rustup+run setarch", _wrapper(wraps=1)),
    **each("poetry+run pipenv+run pdm+run hatch+run rye+run", _wrapper()),
    **each("bundle+exec asdf+exec pyenv+exec rbenv+exec xcrun", _wrapper()),
    **each("pnpm+exec yarn+exec devbox+run", _wrapper(flags="-c|--shell-mode", takes_text=True)),
    # All their operands say when.
    **each("at batch", Program(Access.NONE, inputs="-f", wraps=9, opens_shell=True)),
    **each("nix+develop nix+shell tox+exec", _AFTER_DASHES),
    **each(
        "pwsh powershell", _wrapper(flags="-c|-Command -NoProfile", single_dash=True, joins=True)
    ),
    **each(
        "gh+codespace+ssh gh+cs+ssh",
        _wrapper(texts="-c|--codespace -R|--repo", joins=True, remote=True),
    ),
    **each("fly+ssh+console flyctl+ssh+console", _REMOTE._replace(scripts="-C|--command")),
    **each("uv+run uv+tool+run uvx", _UV),
    **each("npx npm+exec npm+x pnpm+dlx yarn+dlx bunx bun+x", _NPX),
    **each(
        "conda+run mamba+run micromamba+run",
        _wrapper(texts="-n|--name", inputs="-p|--prefix", folder="--cwd"),
    ),
    **each(" ".join(f"{group}+run {group}+exec" for group in _CONTAINER_GROUPS), _CONTAINER),
    **each("docker+create docker+container+create docker+service+create podman+create", _CONTAINER),
    **each("kubectl+run kubectl+debug oc+run oc+debug", _AFTER_DASHES._replace(remote=True)),
    **each(
        "kubectl+exec oc+exec oc+rsh",
        _wrapper(flags="-i|--stdin -t|--tty -q|--quiet", wraps=1, remote=True),
    ),
    **each("mise+exec mise+x infisical+run", _AFTER_DASHES._replace(scripts="-c|--command")),
    **each("op+run dotenvx+run", _wrapper(inputs="-f|--env-file", flags="--no-masking")),
    **each("aws-vault+exec chamber+exec envchain envdir", _wrapper(wraps=1)),
    **each("source .", Program()),
    **each(
        "tmux+new tmux+new-session tmux+new-window",
        _wrapper(texts="-e -f -F -n -s -t -x -y", folder="-c", flags="-d -A", joins=True),
    ),
    **each(
        "timeout gtimeout",
        _wrapper(
            texts="-k|--kill-after -s|--signal",
            flags="--foreground --preserve-status -v|--verbose",
            wraps=1,
        ),
    ),
    "ansible": _REMOTE._replace(scripts="-a|--args"),
    "aws ecs execute-command": _REMOTE._replace(scripts="--command"),
    "az vm run-command invoke": _REMOTE._replace(scripts="--scripts"),
    "cargo make": UNFAMILIAR._replace(may_wrap=True),
    "cargo watch": _AFTER_DASHES._replace(scripts="-s|--shell"),
    "devcontainer exec": _wrapper(texts="--workspace-folder", remote=True),
    "doppler run": _AFTER_DASHES._replace(scripts="--command"),
    "gcloud compute ssh": _AFTER_DASHES._replace(scripts="--command", remote=True, joins=True),
    "podman unshare": _wrapper(),
    "screen": _wrapper(texts="-S -c -t", flags="-d -D -m -L"),
    "watchexec": _wrapper(texts="-e|--exts -w|--watch -i|--ignore", takes_text=True),
    "arch": _wrapper(texts="-arch -e -d", flags="-arm64 -arm64e -x86_64 -i386", single_dash=True),
    "entr": _wrapper(flags="-a -c -d -n -p -r -s -z", joins=True),
    "heroku run": _wrapper(texts="-a|--app -r|--remote", joins=True, remote=True),
    "pixi run": _wrapper(texts="-e|--environment", inputs="--manifest-path"),
    "sg": _wrapper(scripts="-c", wraps=1, joins=True),
    "sops exec-env": _wrapper(wraps=1, joins=True),
    "vagrant ssh": _REMOTE._replace(scripts="-c|--command"),
    "caffeinate": _wrapper(texts="-t -w", flags="-d -i -m -s -u"),
    "chroot": _wrapper(texts="--userspec --groups", wraps=1, opens_shell=True),
    "command": _wrapper(operands=Access.NONE, flags="-p", inert="-v -V"),
    "doas": _wrapper(texts="-u -a", inputs="-C", flags="-n -s", opens_shell=True),
    "dotenv": _wrapper(texts="-v -c", inputs="-e -f"),
    "env": _wrapper(
        texts="-u|--unset -a|--argv0",
        scripts="-S|--split-string",
        folder="-C|--chdir",
        flags="-i|--ignore-environment -0|--null -v|--debug",
    ),
    "exec": _wrapper(texts="-a", flags="-c -l"),
    "flock": _wrapper(
        texts="-w|--wait|--timeout -E|--conflict-exit-code",
        scripts="-c|--command",
        flags="-s|--shared -x|--exclusive -n|--nonblock -o|--close -u|--unlock",
        wraps=1,
    ),
    "hyperfine": Program(
        Access.NONE,
        texts="-w|--warmup -r|--runs -m|--min-runs -M|--max-runs -n|--command-name -S|--shell",
        inputs="--input",
        outputs="--output --export-json --export-csv --export-markdown --export-asciidoc",
        scripts="-p|--prepare -s|--setup -c|--cleanup -C|--conclude --reference",
        unsafe="-S",
    ),
    "ionice": _wrapper(texts="-c|--class -n|--classdata -p|--pid -P|--pgid -u|--uid", flags="-t"),
    "ltrace": _wrapper(texts="-a -e -l -n -p -s -u", outputs="-o|--output", flags="-c -f -S"),
    "nice": _wrapper(texts="-n|--adjustment"),
    "nix-shell": UNFAMILIAR._replace(scripts="--run --command"),
    "nsenter": _wrapper(texts="-t|--target -S|--setuid -G|--setgid", opens_shell=True),
    "parallel": _wrapper(
        texts="-j|--jobs -n|--max-args -N -S|--sshlogin --delay -I --colsep",
        inputs="-a|--arg-file",
        outputs="--joblog",
        flags="-q|--quote -k|--keep-order -0|--null -u|--ungroup --bar --tag",
        builds_words=True,
    ),
    "pipx run": _wrapper(texts="--spec --python", versioned=True),
    "pkexec": _wrapper(texts="-u|--user"),
    "runuser": _SU._replace(texts=f"{_SU.texts} -u|--user"),
    "script": _wrapper(scripts="-c|--command", flags="-q|--quiet -a|--append -e|--return", wraps=1),
    "setsid": _wrapper(flags="-c|--ctty -f|--fork -w|--wait"),
    "ssh": _wrapper(
        texts="-b -B -c -D -e -I -J -l -L -m -o -O -p -Q -R -S -w -W",
        inputs="-F",
        keys="-i",
        outputs="-E",
        flags="-4 -6 -A -a -C -f -n -N -q -t -T -v -X -Y",
        unsafe="-o -F",
        remote=True,
        wraps=1,
        joins=True,
        opens_shell=True,
    ),
    "sshpass": _wrapper(texts="-p -d -P", inputs="-f", flags="-e"),
    "stdbuf": _wrapper(texts="-i|--input -o|--output -e|--error"),
    "strace": _wrapper(
        texts="-a -b -e -E -I -O -p -P -s -S -u -X", outputs="-o|--output", flags="-c -f -t -T -y"
    ),
    "su": _SU,
    "sudo": _wrapper(
        texts="-u|--user -g|--group -h|--host -p|--prompt -r|--role -t|--type -C|--close-from"
        " -R|--chroot -T|--command-timeout -U|--other-user",
        folder="-D|--chdir",
        flags="-A|--askpass -b|--background -E|--preserve-env -H|--set-home -i|--login -k"
        " -n|--non-interactive -P -S|--stdin -s|--shell",
        inert="-l|--list -e|--edit -v|--validate",
        in_place="-e",
        opens_shell=True,
    ),
    "systemd-run": _wrapper(texts="-u|--unit -p|--property -E|--setenv --uid --gid"),
    "time": _wrapper(texts="-f|--format", outputs="-o|--output", flags="-p -v|--verbose -l"),
    "unshare": _wrapper(
        texts="-R|--root -S|--setuid -G|--setgid", folder="-w|--wd", opens_shell=True
    ),
    "watch": _wrapper(texts="-n|--interval", flags="-x|--exec -d -t -g -e -c", joins=True),
    "xargs": _wrapper(
        texts="-d|--delimiter -E -I -J -L -R -S -n|--max-args -P|--max-procs -s|--max-chars",
        attached="-i|--replace -e|--eof -l|--max-lines",
        inputs="-a|--arg-file",
        flags="-0|--null -r|--no-run-if-empty -t|--verbose -p|--interactive -x|--exit -o",
        builds_words=True,
    ),
    "xvfb-run": _wrapper(texts="-n|--server-num -s|--server-args -e -f -p -w", flags="-a"),
}
