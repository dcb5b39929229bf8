"""Random texts, judged by the two matchers and then run by real bash and git in a scratch scene."""

import random

import pytest

from hooktypes import ChangesBranch, LosesWork
from tests.repository.scene import STATES

# Commands that put work somewhere else, or change where the next command acts.
FIRST = """
git stash -u
git stash
git stash push -m wip -- src
git stash --keep-index
git stash apply
git stash pop
git add -A
git add -u
git add docs
git add -N .
git commit -qam wip
git add . && git commit -qm wip
git commit -qm wip src/a.py
git reset -q
git restore --staged lib
git rm -rq --cached src
git mv src/a.py src/z.py
git switch -qc fresh
git switch -q main
git checkout -q merged
git checkout -q --detach
git branch keep unmerged
git branch keep
git tag keep unmerged
git push -q origin unmerged
git branch -m unmerged renamed
cd ../topic
cd src
cp -r src ../other/
mv docs/new.md src/
git -C ../topic stash
""".strip().splitlines()
LAST = """
git reset --hard
git reset --hard HEAD~1
git reset --hard origin/pushed
git reset --merge
git reset --keep HEAD^
git reset --soft HEAD~1
git reset HEAD~1 && git clean -fd
git checkout -- .
git checkout -- . ':!src'
git checkout HEAD -- '*.py'
git checkout -f pushed
git checkout -B unmerged
git checkout -B main pushed
git switch --discard-changes merged
git restore :/
git restore -SW .
git restore --source=pushed .
git clean -f
git clean -fdx -e '*.md'
git clean -fdX
git stash drop
git stash clear
git rm -rf .
git checkout-index -fa
git read-tree --reset -u HEAD
git branch -D unmerged
git branch -D pushed
git branch -M merged unmerged
git branch -f main merged
git update-ref -d refs/heads/unmerged
git update-ref refs/heads/main pushed
git worktree remove -f topic
git commit --allow-empty -m wip
git commit --amend -m again
git merge --no-edit pushed
git rebase pushed
git cherry-pick pushed
git pull --no-rebase --no-edit origin pushed
git fetch origin +pushed:unmerged
git push origin main
git push -f origin pushed:main
git push origin HEAD:refs/heads/other
git push origin "$(git branch --show-current)"
git push --all
git -c alias.wipe='reset --hard' wipe
rm -rf src
rm -rf lib docs
rm -f src/*.py
find . -name '*.md' -delete
cp assets/logo.svg src/a.py
echo new > src/a.py
""".strip().splitlines()


def texts(seed, count):
    choose = random.Random(seed)
    for _ in range(count):
        steps = [*choose.sample(FIRST, choose.randrange(3)), choose.choice(LAST)]
        yield " && ".join(steps)


def disagreements(scene, commands):
    for command in commands:
        judged = [scene.judge(m, command).answer for m in (LosesWork(), ChangesBranch("main"))]
        succeeded, *real = scene.really(command)
        # A text that fails is judged by what it tried, so there only a miss counts.
        missed = any(truth and not answer for truth, answer in zip(real, judged, strict=True))
        if missed or (succeeded and judged != real):
            yield command, judged, real


@pytest.mark.parametrize("state", STATES)
def test_the_matchers_foretell_what_git_does(scenes, state):
    assert list(disagreements(scenes(state), texts(state, 20))) == []
