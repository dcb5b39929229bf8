"""What a question such as `$(git branch --show-current)` prints, at its point in the text."""

import re

from hooktypes.repository.commands import GitCommand
from hooktypes.repository.scene import Scene
from hooktypes.repository.state import HEADS, World, real_commit
from hooktypes.shell.nodes import GIT_ANSWER, UNKNOWN


def answer(scene: Scene, command: GitCommand) -> str:
    """UNKNOWN for a form of the question that is not followed."""
    options = {name for name, _ in command.given.options} - {"-q", "--quiet", "--verify"}
    match command.name, sorted(options), command.given.operands:
        case (
            ("branch", ["--show-current"], [])
            | ("rev-parse", ["--abbrev-ref"], ["HEAD" | "@"])
            | ("symbolic-ref", ["--short"], ["HEAD"])
        ):
            return scene.head.removeprefix(HEADS) if scene.head.startswith(HEADS) else "HEAD"
        case "rev-parse", [] | ["--short"], [revision]:
            commit = scene.commit(revision)
            return commit if isinstance(commit, str) else UNKNOWN
        case "merge-base", [], [one, other]:
            first, second = (real_commit(scene.commit(each)) for each in (one, other))
            return (first and second and scene.git.merge_base(scene.at, first, second)) or UNKNOWN
    return UNKNOWN


def with_answers(command: GitCommand, world: World) -> GitCommand:
    """A word does not say which question it came from, so it is known only if all agree."""
    if len(world.answers) != 1:
        return command
    [text] = world.answers
    mark = f"(?<!{UNKNOWN}){GIT_ANSWER}(?!{UNKNOWN})"
    words = [re.sub(mark, lambda _: text, w) if GIT_ANSWER in w else w for w in command.words]
    return command._replace(words=words)
