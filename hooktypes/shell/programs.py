"""The options of common programs: which take a value, and which are harmless.

An option that is not listed is read both ways, so a gap here cannot hide a command.
"""

import sys
from typing import NamedTuple

from hooktypes.shell.nodes import UNKNOWN


class Options(NamedTuple):
    valued: str = ""
    flags: str = ""
    # Those that cannot change what a subcommand does, and so may precede it in an allow-list.
    harmless: str = ""


_NODE_FLAGS = (
    "-s --silent -q --quiet -d -dd --verbose -g --global -f --force -y --yes --json --dry-run"
    " --no-color --offline --ignore-scripts --if-present --workspaces -r --recursive"
)
_KUBERNETES = Options(
    "-n --namespace --context --kube-context --cluster --user --kubeconfig -s --server --token"
    " --as --as-group --request-timeout --cache-dir --certificate-authority --client-key"
    " --client-certificate -v --v -o --output -l --selector -c --container --field-selector",
    "-A --all-namespaces --all --insecure-skip-tls-verify --warnings-as-errors --debug --force",
    "-n --namespace",
)
_CONTAINERS = Options(
    "-H --host -c --context --config -l --log-level --tlscacert --tlscert --tlskey",
    "-D --debug --tls --tlsverify",
    "-D --debug",
)
_COMPOSE = Options(
    "-f --file -p --project-name --profile --env-file --project-directory --ansi --progress",
    "--dry-run --compatibility --verbose",
)
_PIP = Options(
    "--python --log --proxy --retries --timeout --cert --cache-dir --trusted-host",
    "-q --quiet -v --verbose --isolated --no-input --no-color --no-cache-dir",
    "-q --quiet -v --verbose --no-color",
)

_OPTIONS = {
    "git": Options(
        "-C -c --git-dir --work-tree --namespace --super-prefix --config-env --attr-source",
        "-p --paginate -P --no-pager --bare --no-replace-objects --no-optional-locks --no-advice"
        " --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs --exec-path"
        " --no-lazy-fetch -h --help -v --version",
        "-P --no-pager --no-optional-locks --no-advice --literal-pathspecs",
    ),
    "git branch": Options("-u --set-upstream-to --sort --format --points-at"),
    "git checkout": Options("-b -B --orphan --pathspec-from-file"),
    "git clean": Options("-e --exclude"),
    "git commit": Options(
        "-m --message -F --file -C --reuse-message -c --reedit-message --author --date --fixup"
        " --squash -t --template --trailer --cleanup"
    ),
    "git log": Options("-n -S -G --grep --author --committer --since --until", "--all"),
    "git merge": Options("-m -F --file -s --strategy -X --strategy-option"),
    "git push": Options(
        "-o --push-option --repo --receive-pack --exec",
        "-u --set-upstream -f --force -d --delete -n --dry-run -q --quiet -v --verbose --tags",
    ),
    "git rebase": Options("-x --exec --onto -s --strategy -X --strategy-option"),
    "git stash": Options("-m --message"),
    "git switch": Options("-c --create -C --force-create --orphan"),
    "git tag": Options("-m --message -F --file -u --local-user"),
    "npm": Options(
        "-w --workspace -C --prefix --registry --loglevel --tag --access --otp --userconfig"
        " --cache --scope --omit --include",
        _NODE_FLAGS,
        "-s --silent -q --quiet --no-color",
    ),
    "pnpm": Options("-C --dir -F --filter --loglevel --reporter", f"{_NODE_FLAGS} -w", "--silent"),
    "yarn": Options("--cwd --registry --cache-folder --mutex", _NODE_FLAGS, "-s --silent"),
    "kubectl": _KUBERNETES,
    "oc": _KUBERNETES,
    "helm": _KUBERNETES,
    "docker": _CONTAINERS,
    "podman": _CONTAINERS,
    "docker compose": _COMPOSE,
    "docker-compose": _COMPOSE,
    "terraform": Options("-var -var-file -target -out -state", "-help -version -no-color"),
    "gh": Options("-R --repo --hostname -t --title -b --body"),
    "aws": Options(
        "--profile --region --endpoint-url --output --query --color --ca-bundle",
        "--debug --no-verify-ssl --no-paginate --no-sign-request --no-cli-pager",
        "--no-cli-pager --no-paginate",
    ),
    "gcloud": Options("--project --account --configuration --format --verbosity", "-q --quiet"),
    "cargo": Options(
        "-C -Z --config --color",
        "-q --quiet -v --verbose --offline --locked --frozen",
        "-q --quiet -v --verbose --offline --locked --frozen",
    ),
    "pip": _PIP,
    "pip3": _PIP,
    "uv": Options(
        "--directory --project --config-file --cache-dir --color",
        "-q --quiet -v --verbose -n --no-cache --offline --no-progress --no-config",
        "-q --quiet -v --verbose --offline --no-progress",
    ),
    "make": Options("-C --directory -f --file -I -o -W", "-s --silent -k -B -n", "-s --silent"),
    "systemctl": Options(
        "-H --host -M --machine -t --type -p --property -s --signal",
        "--user --system --now -q --quiet --no-pager -f --force",
        "--user --no-pager",
    ),
    "curl": Options("-X --request -H --header -d --data -F --form -o --output -u --user -A -T"),
}
_OPTIONS["tofu"] = _OPTIONS["terraform"]

# These programs take their own options only before the subcommand.
_OWN_OPTIONS_FIRST = ("git", "docker", "podman")
# In these programs `-name` is one option, and not a cluster of four.
SINGLE_DASH = ("find", "terraform", "tofu", "go", "java", "openssl", "ffmpeg", "xcodebuild")


def options_of(program: str, subcommand: str = "") -> Options:
    if subcommand and (program in _OWN_OPTIONS_FIRST):
        return _OPTIONS.get(f"{program} {subcommand}", Options())
    return _OPTIONS.get(program, Options())


def program_name(word: str) -> str:
    """The program that `word` starts: without its folder, and with unknown text read as empty."""
    name = word.rpartition("/")[2].replace(UNKNOWN, "")
    if sys.platform in ("darwin", "win32"):
        name = name.lower()
    return name.removesuffix(".exe")
