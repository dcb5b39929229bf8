"""The path matchers agree with what real grep, ripgrep, find, git and others do."""

import random
import shlex
from pathlib import Path

from tests import conformance
from tests.guards.scene import READS, WRITES, lines


def written(name):
    return lines(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def test_the_recorded_commands(scene):
    expected = {}
    for row in conformance.rows("effects"):
        key = READS if "shows" in row else WRITES, row["command"]
        expected[key] = expected.get(key) or row.get("shows", row.get("changes"))
    wrong = [
        key for key, matches in expected.items() if key[0].matches(scene.call(key[1])) != matches
    ]
    assert wrong == []


def test_written_reads(scene):
    texts = written("reading.txt")
    assert [t for t in texts if READS.matches(scene.call(t)) != scene.shows(t)] == []


def test_written_changes(scene):
    scene.run("git diff -R migrations > saved.diff; cd template; tar -cf ../saved.tar .")
    scene.run("cd template; zip -r ../saved.zip .")
    texts = written("changing.txt")
    assert [t for t in texts if WRITES.matches(scene.call(t)) != scene.changes(t)] == []


PATTERNS = r"""
token KEY key TODO ^token none$ '' A.I [A-Z]_K '\<DB' 'D*=C' 'o\{2\}' a\|KEY 'Y=\?C' 'n: \+C'
'(KEY|zzz)=' '^[^#]+=.' '\w+_\w+=\S' '[[:space:]]C' 'S{2}' '\btok' '=$' 'token: CANARY'
"""
GREP_OPTIONS = """
-i -v -w -x -E -F -l -c -n -h --include=*.yml --include=.env --exclude=.env* --exclude=*.y?l
--exclude-dir=app --exclude-dir=c* --include=*.py -m1 -R
"""
RIPGREP_OPTIONS = """
-i -v -w -x -S -F -l -n -u -uu --hidden --no-ignore -g*.yml -g!*.yml -g.env -g!app -gapp/** -g*
-g/conf/* -tyaml -tpy -Tyaml --max-depth=1 --iglob=*.YML -L --no-ignore-vcs --no-ignore-dot
"""
FIND_TESTS = [
    *("-name '*.yml'", "-name '.*'", "-iname 'PROD*'", "-name '[a-d]*'", "-type f", "-type d"),
    *("-path './app/*'", "-path '*conf*'", "-size -20c", "-empty", "-newer uv.lock", "-mtime -1"),
    *("-name conf -prune", "-name app -prune", "-regex '.*env'", "-false"),
]


def search(chance):
    program, options = chance.choice([("grep -r", GREP_OPTIONS), ("rg", RIPGREP_OPTIONS)])
    chosen = chance.sample(options.split(), chance.randrange(4))
    if {"-E", "-F"} <= set(chosen):
        chosen.remove("-E")
    words = [*chosen, "-e", chance.choice(shlex.split(PATTERNS))]
    place = chance.choice([". ", "", "app", "conf docs", "./conf/"])
    return f"{chance.choice(['', '', '', 'cd app; '])}{program} {shlex.join(words)} {place}"


def expression(chance, depth):
    if not depth:
        return chance.choice(FIND_TESTS)
    left, right = expression(chance, depth - 1), expression(chance, chance.randrange(depth))
    return chance.choice([f"{left} {right}", rf"\( {left} -o {right} \)", rf"! \( {left} \)"])


def finding(chance):
    limits = chance.choice(["", "", "-maxdepth 1", "-mindepth 2"])
    ending = chance.choice([r"-exec cat {} \;", "-exec cat {} +", "-print0 | xargs -0 -r cat"])
    start = chance.choice([".", ".", "app conf/"])
    return f"find {start} {limits} {expression(chance, chance.randrange(3))} {ending}"


def test_generated_searches_and_finds(scene):
    scene.run(r"echo '!.env' > app/.ignore; mv .git ../history; mkdir .git; ln -s ../conf docs/c")
    wrong, shown = [], 0
    for seed in range(300):
        chance = random.Random(seed)
        text = chance.choice([search, search, finding])(chance)
        shows, verdict = scene.shows(text), READS.explain(scene.call(text))
        shown += shows
        if verdict.is_certain and bool(verdict) != shows:
            wrong.append((text, shows))
    assert wrong == []
    assert 60 < shown < 240
