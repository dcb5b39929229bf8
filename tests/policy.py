"""A team's whole policy, which uses every matcher on calls."""

POLICY = """\
from hooktypes import HOOKS, OUTSIDE, SECRETS, ChangesBranch, LosesWork, On
from hooktypes import Reads, Removes, Runs, Writes


def register(on: On) -> None:
    on(LosesWork()).ask()
    on(ChangesBranch("main", "release/*")).deny("open a pull request")
    on(Runs("git push -f|--force|+*")).deny("no force pushes")
    on(Removes(OUTSIDE)).deny()
    on(Reads(SECRETS, "!tests/fixtures/")).deny()
    on(Writes(HOOKS)).ask()
    on(Runs("kubectl apply|delete", unless="--dry-run")).ask("this changes the cluster")
"""
