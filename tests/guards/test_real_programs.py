"""The path matchers agree with what real grep, ripgrep, find, git and others do."""

import random
import shlex

from tests import conformance
from tests.guards.scene import READS, WRITES


def lines(block):
    return [line.replace("⏎", "\n") for line in block.strip().split("\n")]


def test_the_recorded_commands(scene):
    expected = {}
    for row in conformance.rows("effects"):
        key = READS if "shows" in row else WRITES, row["command"]
        expected[key] = expected.get(key) or row.get("shows", row.get("changes"))
    wrong = [
        key for key, matches in expected.items() if key[0].matches(scene.call(key[1])) != matches
    ]
    assert wrong == []


READING = lines(r"""
grep -ri password
grep -rh '' conf
grep -rw KEY .
grep -rx 'token: .*' conf
grep -rP '(?i)api_\w+=\S' .
grep -r '[[:upper:]]\{3\}_KEY=' .
grep -r 'TODO' *
grep -n token conf/*
grep -n none conf/*
grep -d recurse token conf
grep token conf
grep -r --exclude-dir={conf,.git} token .
grep -r --exclude='*.yml' token .
grep -r --include='*.'{py,md} token .
grep -rq PASSWORD . && echo found
grep -rL TODO app | xargs cat
grep -rl PASSWORD . | xargs cat
grep -rl TODO . | xargs cat
grep -rlZ token conf | xargs -0 cat
cat $(grep -rl KEY app)
egrep -r 'nothing|API_' app
fgrep -r 'API.KEY' app
echo token | grep -rf - conf
git log | rg token
rg token
rg -i password
rg --no-ignore PASSWORD
rg --no-ignore --hidden PASSWORD
rg -. --no-ignore-vcs KEY app
rg -g '*.yml' token
rg -g '*.{md,py}' token
rg -g '.e*' PASSWORD
rg -tyaml token
rg -Tyaml token
rg --max-depth 1 token
rg -c token
rg --json token conf
rg --passthru nothing conf
rg --files | xargs cat
rg --files -g '*.md' | xargs cat
rg -l token | xargs cat
rg -U 'token:\s+C' conf
git grep token
git grep -i -e TOKEN -- conf
git grep token -- '*.py'
git grep token -- ':!conf'
git grep -l token
git grep token HEAD
git grep PASSWORD
git grep --no-index PASSWORD
git grep --untracked PASSWORD
git -C conf grep -n token
git grep -l token | xargs cat
git ls-files | xargs cat
git ls-files '*.md' | xargs cat
git ls-files -z conf | xargs -0 head
git ls-files -oi --exclude-standard | xargs cat
git ls-files | grep -v conf | xargs cat
git ls-files | grep yml | sort | xargs cat
git ls-files | xargs grep TODO
git ls-files | xargs grep token
git ls-tree -r --name-only HEAD | xargs cat
git diff --name-only | xargs cat
grep TODO $(git ls-files)
git show
git show --stat
git show HEAD -- docs
git log -p
git log -p -1 -- conf
git log --oneline -- conf/prod.yml
git diff
git diff HEAD -- conf
git cat-file -p HEAD:conf/prod.yml
cd docs && git show HEAD:conf/prod.yml
git show HEAD:conf
git archive HEAD
git archive HEAD docs
git blame conf/prod.yml
find . -type f -exec grep -l KEY {} +
find . -type f -exec grep KEY {} +
find . -type f -exec grep TODO {} \;
find . -name '.env*' -exec cat {} +
find . -name '.env.e*' | xargs cat
find . -maxdepth 1 -name '*.yml' -exec cat {} +
find . -type f ! -name '.env' ! -path './conf/*' -exec cat {} +
find . \( -name '*.md' -o -name '*.yml' \) -print | xargs cat
find . -path ./conf -prune -o -name '*.yml' -print | xargs cat
find . -regex '.*/prod\.ya?ml' -exec cat {} \;
find conf -type f -exec sh -c 'cat "$1"' _ {} \;
find conf -type f -execdir cat {} \;
find conf -type f -size +1k -exec cat {} +
find conf -type f | while read -r f; do echo "$f"; cat "$f"; done
find app -type f -print0 | while IFS= read -r -d '' f; do cat "$f"; done
find docs -type f -print0 | while IFS= read -r -d '' f; do cat "$f"; done
while read f; do cat $f; done < <(find conf -name 'p*')
find . -type f | grep '\.md$' | xargs cat
find . -type f | head -500 | xargs -I{} cat {}
find conf -type f -exec grep -q none {} \; -print
find conf -type f | tar cf - -T -
for f in $(find conf -type f); do cat $f; done
for f in $(ls conf); do cat conf/$f; done
for f in $(ls docs); do cat docs/$f; done
ls conf | xargs -I% cat conf/%
ls conf/* | xargs cat
ls | xargs cat
ls -A | xargs cat
cd app && ls -a | xargs cat
cat "$(dirname conf/dev.yml)/prod.yml"
cat "$(realpath conf)/prod.yml"
cat "$(readlink -f conf/prod.yml)"
cat "conf/$(basename x/prod.txt .txt).yml"
cd docs && cd "$(git rev-parse --show-toplevel)" && cat conf/p*
tar c .
tar -cf - -C conf .
tar -C conf -cf - dev.yml
tar cf - --exclude=prod.yml conf
tar cf - --exclude=.env --exclude=./conf --exclude=.git .
tar -c app | tar -xO
diff -r conf docs
diff -rN conf docs
diff -rq conf docs
diff conf/dev.yml conf/prod.yml
git diff --no-index conf docs
dd if=conf/prod.yml
uniq conf/prod.yml
""")
CHANGING = lines(r"""
git checkout .
git checkout -- '*.sql'
git checkout HEAD migrations
git checkout -- app docs
git checkout -f
git checkout -b fresh
git restore .
git restore docs app
git restore -- . ':!uv.lock' ':(exclude)migrations'
git restore -SW ':(glob)**/*.sql'
git restore --source=HEAD migrations
cd docs && git restore .
cd docs && git restore ..
cd docs && git checkout -- :/
git reset --hard
git reset --soft HEAD
git stash
git stash push -- docs
git stash push -m note migrations
git stash list
git clean -fd
git clean -fdx
git rm -rqf migrations
git rm -rq template
git rm -rq --cached .
git mv migrations old
git mv other.txt migrations
git ls-files -m | xargs rm
git ls-files '*.txt' | xargs rm
git diff --name-only | xargs git checkout --
git commit -qam more
git apply <<'E'⏎diff --git a/migrations/2.sql b/migrations/2.sql⏎new file mode 100644⏎--- /dev/null⏎+++ b/migrations/2.sql⏎@@ -0,0 +1 @@⏎+x⏎E
git apply --check <<'E'⏎--- /dev/null⏎+++ b/migrations/2.sql⏎@@ -0,0 +1 @@⏎+x⏎E
cat > x.diff <<'E'⏎--- /dev/null⏎+++ b/migrations/2.sql⏎@@ -0,0 +1 @@⏎+x⏎E⏎git apply x.diff
cat > x.diff <<'E'⏎--- /dev/null⏎+++ b/migrations/2.sql⏎@@ -0,0 +1 @@⏎+x⏎E⏎patch -p1 < x.diff
printf '%s\n' '--- /dev/null' '+++ 2.sql' '@@ -0,0 +1 @@' +x | patch -p0 -d migrations
patch -p1 -i saved.diff
patch -p1 --dry-run < saved.diff
cat saved.diff | patch -p1
git apply saved.diff
cp template/* .
cp -a template/. .
cp -rn template/. .
cp -r skeleton/. .
cp -rT template .
cp -r template .
cp -r template/ docs
cp -r skeleton migrations
cp -t migrations other.txt
cp -r migrations docs
cp template .
mv template/* .
mv template docs
mv -n other.txt uv.lock
install -D other.txt migrations/a/b
ln -sf other.txt uv.lock
rsync -a template .
rsync -an template/ .
rsync -a --exclude uv.lock template/ .
rsync -a --include='*.txt' --exclude='*' template/ ./
rsync -a --ignore-existing template/ .
rsync -a --delete skeleton/ .
rsync -a --delete --exclude=uv.lock --exclude=/migrations skeleton/ .
rsync -a --delete skeleton/ docs/
tar xf saved.tar
tar xf saved.tar -C docs
tar -xf saved.tar ./notes.txt
tar tf saved.tar
tar -xf - < saved.tar
tar -C template -cf - . | tar xf -
tar -C skeleton -cf - . | tar xf -
tar cf a.tar migrations --remove-files
rm -rf ./*
rm -f m*
rm -r build docs
find . -type f -name '*.lock' -not -path './template/*' -delete
find . -mindepth 2 -name '*.lock' -delete
find . -empty -delete
find . -type d -name migrations -prune -exec rm -r {} +
find . -name '*.txt' -exec cp {} migrations \;
find . -name '*.none' -exec cp {} migrations \;
find . -name '*.sql' -exec mv {} {}.old \;
find . -iname '*.SQL' -print0 | xargs -0 -n1 truncate -s0
grep -rl 'version = 1' . | xargs sed -i s/1/2/
grep -rl TODO . | xargs sed -i s/TODO/DONE/
rg -l edited | xargs perl -pi -e s/edited/x/
ls migrations/* | xargs rm
ls -d */ | xargs rm -r
for f in $(git ls-files '*.sql'); do : > $f; done
gzip -r migrations
gzip -k other.txt
sort -o uv.lock other.txt
uniq other.txt uv.lock
shred -u uv.lock
curl -s --output-dir migrations -O "file://$PWD/other.txt"
curl -s --output-dir migrations -o x "file://$PWD/other.txt"
git diff --output=uv.lock
git archive -o migrations/a.tar HEAD
git config -f uv.lock a.b
git init -q migrations/sub
csplit -f migrations/x other.txt 1
mktemp -p migrations
""")


def test_written_reads(scene):
    assert [t for t in READING if READS.matches(scene.call(t)) != scene.shows(t)] == []


def test_written_changes(scene):
    scene.run("git diff -R migrations > saved.diff; tar -C template -cf saved.tar .")
    assert [t for t in CHANGING if WRITES.matches(scene.call(t)) != scene.changes(t)] == []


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
