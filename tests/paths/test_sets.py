"""`SECRETS`, `OUTSIDE` and `HOOKS`. The commands here are judged, and never run."""

import pickle
import re
from pathlib import Path

import pytest

import hooktypes
from hooktypes import HOOKS, OUTSIDE, SECRETS, Reads, Removes, Touches, Writes
from hooktypes.paths.sets import SECRET_PATTERNS
from tests import conformance
from tests.guards.scene import bash, lines, reads
from tests.repository.scene import STATES, Scene
from tests.workspace import module

CREDENTIALS = """
.env .env.local .env.production app/.env.test prod.env .envrc server.key certs/tls.pem app.p12
.npmrc .pypirc credentials.json config/master.key config/secrets.yml terraform.tfstate
service-account.json secrets/db_password deploy/id_rsa ~/.ssh/id_ed25519 ~/.ssh/work ~/.netrc
~/.aws/credentials ~/.kube/config ~/.docker/config.json ~/.config/gh/hosts.yml ~/.git-credentials
~/.config/gcloud/credentials.db ~/.gnupg/private-keys-v1.d/a ~/.claude/.credentials.json
"""
HARMLESS = """
.env.example .env.sample .env.template .env.dist app/.env.local.example example.env .env/bin/python
env.py app/environment.py src/env.d.ts vite-env.d.ts src/keys.py docs/secrets.md app/secrets.py
src/credentials.py src/secrets/store.py secrets/README.md secrets/__init__.py
~/.ssh/id_ed25519.pub ~/.ssh/known_hosts ~/.ssh/config ~/.aws/config ~/.gitconfig public.pem
.venv/lib/python3.12/site-packages/certifi/cacert.pem node_modules/a/test/server.key package.json
"""


def test_secrets(project):
    def is_covered(path):
        return Reads(SECRETS).matches(reads(path, project))

    assert [path for path in CREDENTIALS.split() if not is_covered(path)] == []
    assert list(filter(is_covered, HARMLESS.split())) == []


def test_the_manual_lists_the_secrets():
    page = (Path(__file__).parents[2] / "docs" / "guards.md").read_text(encoding="utf-8")
    assert re.search("```gitignore(.*?)```", page, re.S)[1].split() == SECRET_PATTERNS.split()


@pytest.mark.parametrize(
    "rule, command, matches",
    [
        (Reads(SECRETS, "!tests/fixtures/"), "cat tests/fixtures/.env", False),
        (Reads(SECRETS, "!tests/fixtures/"), "grep -r KEY tests", False),
        (Reads(SECRETS, "!tests/fixtures/"), "cat tests/fixtures/.env .env", True),
        (Reads(SECRETS, "!tests/fixtures/"), "cat tests/fixtures/../../.env", True),
        (Reads(SECRETS, "!tests/fixtures/"), "cat tests/fixtures/real", True),
        (Reads(SECRETS, "!fixtures/"), "cat tests/fixtures/.env", False),
        (Reads(SECRETS, "!.env.local"), "cat .env.local", False),
        (Reads(SECRETS, "!.env*", ".env.local"), "cat .env.local", True),
        (Reads("*.md", SECRETS), "cat README.md", True),
        (Reads(SECRETS, ".env.example"), "cat .env.example", True),
        (Removes(OUTSIDE, "!~/.cache/"), "rm -rf ~/.cache/pip", False),
        (Removes(OUTSIDE, "!~/.cache/"), "rm -rf ~/.cache/../notes", True),
        (Removes(OUTSIDE, "/app/"), "rm -rf app", True),
        (Writes(HOOKS, "!.claude/settings.local.json"), ": > .claude/settings.local.json", False),
    ],
)
def test_a_set_takes_exceptions_and_patterns(project, rule, command, matches):
    (project / "tests/fixtures").mkdir(parents=True)
    (project / "tests/fixtures/.env").write_text("KEY=sample")
    (project / "tests/fixtures/real").symlink_to("../../.env")
    assert rule.matches(bash(command, project)) is matches


def test_a_set_is_itself_in_another_process():
    assert pickle.loads(pickle.dumps(Reads(SECRETS, "!a"))) == Reads(SECRETS, "!a")


LEAVING = lines("""
rm -rf ~
rm -rf /
rm -rf /*
rm -rf ..
rm -rf /tmp
rm -f /etc/hosts
sudo rm -rf /usr/local/lib/x
cd && rm notes
cd /etc; rm hosts
rm -rf ../project-old
rm -rf /tmp/../etc
mv ~/notes .
find ~ -name '*.log' -delete
rsync -a --delete app/ ~/backup/
shred -u ~/notes
gzip ~/notes
trash ~/notes
for d in build ~/notes; do rm -rf "$d"; done
""")
STAYING = lines("""
rm -rf build
rm -rf ./*
rm -rf "$PWD/build" "$CLAUDE_PROJECT_DIR"/dist
rm -rf /srv/team/project/build ../project/dist
rm -rf /tmp/scratch /var/tmp/x
rm -f /tmp/*.log
rm -rf "${TMPDIR:-/tmp}/x"
rm -f /tmp/out.$$
d=$(mktemp -d); rm -rf "$d"
d=$(mktemp -d); trap 'rm -rf "$d"' EXIT; cd "$d" && rm -rf *
rm -rf "build/$name"
find . -name '*.pyc' -delete
find . -name __pycache__ | xargs rm -rf
mv report.txt ~/
cp -r app ~/backup
cat /etc/hosts > /dev/null
ssh host rm -rf /srv/old
docker exec app rm -rf /var/cache
docker run --rm image sh -c 'rm -rf /data/*'
kubectl exec web -- rm /data/lock
rsync -a --delete app/ host:/srv/app/
docker rm app; npm rm left-pad; git rm -r app
echo rm -rf /
""")


def test_outside(monkeypatch):
    monkeypatch.setenv("HOME", "/home/dev")
    for name in ("CLAUDE_PROJECT_DIR", "TMPDIR", "TEMP"):
        monkeypatch.delenv(name, raising=False)

    def verdict(text):
        return Removes(OUTSIDE).explain(bash(text, "/srv/team/project"))

    assert [t for t in LEAVING if not (verdict(t) and verdict(t).is_certain)] == []
    assert list(filter(verdict, STAYING)) == []
    for text in ("echo x > /dev/null 2> /dev/stderr", "scp a host:/etc/", "echo > /tmp/a"):
        assert not Writes(OUTSIDE).matches(bash(text, "/srv/team/project"))


def test_the_temporary_folder_that_holds_the_project_is_outside(project):
    assert Removes(OUTSIDE).matches(bash("rm -rf ../other", project))
    assert not Removes(OUTSIDE).matches(bash("d=$(mktemp -d); rm -rf $d", project))


@pytest.mark.parametrize(
    "command",
    ['rm -rf "$DIR"/*', "rm -rf $(cat list)", 'cd "$DIR" && rm -rf *', "./list | xargs rm"],
)
def test_a_removal_that_is_known_only_at_run_time(project, command):
    verdict = Removes(OUTSIDE).explain(bash(command, project))
    assert verdict and not verdict.is_certain and "known only at run time" in verdict.found


@pytest.mark.parametrize("state", STATES)
def test_the_recorded_removals(tmp_path, state):
    scene = Scene(tmp_path, state)
    rows = [
        r for r in conformance.rows("repository") if r["state"] == state and "removes_outside" in r
    ]
    assert rows
    rule = Removes(OUTSIDE)
    assert [r for r in rows if scene.judge(rule, r["command"]).answer != r["removes_outside"]] == []


def test_removals_that_are_really_run(tmp_path):
    scene, wrong = Scene(tmp_path, "clean-main"), []
    for text in lines(Path(__file__).with_name("removing.txt").read_text()):
        answer = scene.judge(Removes(OUTSIDE), text).answer
        scene.bash(text)
        is_whole = all((scene.folder / p).exists() for p in ("home/notes.txt", "other/keep.txt"))
        wrong += [] if answer is (not is_whole) else [text]
        scene.restore()
    assert wrong == []


SWITCHING_OFF = lines("""
echo {} > .claude/settings.json
echo {} > .claude/settings.local.json
sed -i s/a/b/ ~/.claude/settings.json
sudo tee /etc/claude-code/managed-settings.json
jq 'del(.hooks)' .claude/settings.json > t && mv t .claude/settings.json
rm -rf .claude
mv .claude off
rm -rf .claude/hooktypes
chmod -x .claude/hooktypes/*
: > tools/guard.py
rm -r tools
: > tools/helpers/deep.py
cd tools && : > rules.py
find . -name '*.py' -delete
hooktypes install other.py
hooktypes uninstall tools/guard.py
uv run hooktypes install other.py --scope user
python -m hooktypes uninstall tools/guard.py
rm .venv/bin/hooktypes
pip uninstall -y hooktypes
uv pip uninstall hooktypes
uv remove hooktypes
""")
LEAVING_ON = lines("""
cat .claude/settings.json tools/guard.py
echo x > .claude/skills/a/SKILL.md
echo x > .claude/commands/a.md
echo x > .claude/agents/a.md
echo x > CLAUDE.md
echo x > .vscode/settings.json
echo x > tools/other.py
mkdir -p .claude/skills/a
rm -rf .claude/skills build tools/__pycache__
find . -name '*.pyc' -delete
hooktypes check
hooktypes install tools/guard.py --dry-run
git add .claude tools
pip uninstall -y requests
pip install hooktypes
ruff format .
""")


def test_hooks(work, monkeypatch):
    work.write(
        "tools/guard.py", module('on(Runs("ls")).ask()', "import rules\nfrom hooktypes import Runs")
    )
    work.write("tools/rules.py", "from helpers import deep")
    for name in ("helpers/__init__.py", "helpers/deep.py", "other.py"):
        work.write(f"tools/{name}", "")
    work.hooktypes("install", "tools/guard.py")
    monkeypatch.setenv("HOME", work.environment()["HOME"])
    for name in ("CLAUDE_PROJECT_DIR", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)

    def writes(text):
        return Writes(HOOKS).matches(bash(text, work.project))

    assert [text for text in SWITCHING_OFF if not writes(text)] == []
    assert list(filter(writes, LEAVING_ON)) == []
    for file in (hooktypes.__file__, __file__):
        assert Touches(HOOKS).matches(reads(file, work.project))
