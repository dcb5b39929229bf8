"""Goes through a text's commands on every way that it can take, each with a world of its own."""

import os
from collections.abc import Sequence
from time import monotonic

from hooktypes.repository.answers import answer, with_answers
from hooktypes.repository.commands import GitCommand, git_command, split_git
from hooktypes.repository.questions import Location
from hooktypes.repository.removals import Disk
from hooktypes.repository.scene import Inquiry, Scene
from hooktypes.repository.state import Blame, World
from hooktypes.repository.subcommands import SUBCOMMANDS, config_key
from hooktypes.repository.worktrees import start_repository
from hooktypes.shell.limits import PastLimit
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.programs import program_name
from hooktypes.shell.programs.git import prints_revision
from hooktypes.shell.reader import read
from hooktypes.shell.reading import Fork, Invocation, Step, Surroundings

MOST_WAYS, MOST_ALIASES = 128, 10
_STATUSES = {"true": True, ":": True, "echo": True, "false": False}


class Follower:
    """`doubts` are the commands that could do anything. Raises PastLimit and GitUnavailable."""

    def __init__(self, inquiry: Inquiry, surroundings: Surroundings, source: str) -> None:
        self._inquiry, self._surroundings, self._source = inquiry, surroundings, source
        self._aliases: list[str] = []
        self.doubts: list[tuple[GitCommand, Blame]] = []

    def follow(self, steps: Sequence[Step], worlds: list[World]) -> list[World]:
        """The worlds that `steps` can leave. It takes over those that it is given."""
        for step in steps:
            ended = [world for world in worlds if world.has_exited]
            running = [world for world in worlds if not world.has_exited]
            if isinstance(step, Fork):
                after = self._fork(step, running)
            else:
                for world in running:
                    world.succeeded = None
                after = [each for world in _distinct(running) for each in self._run(step, world)]
            worlds = _distinct(ended + after)
        return worlds

    def _fork(self, fork: Fork, worlds: list[World]) -> list[World]:
        arms = [*fork.arms, []]
        if fork.kind == "any":
            ways = ((arm, world) for world in worlds for arm in _possible(fork.arms, world))
            return [each for arm, world in ways for each in self.follow(arm, [world.copy()])]
        if fork.kind == "maybe":
            return self.follow(arms[0], [world.copy() for world in worlds]) + worlds
        if fork.kind == "subshell":
            return [each for world in worlds for each in self._subshell(arms[0], world)]
        if fork.kind == "negated":
            worlds = self.follow(arms[0], worlds)
            for world in (world for world in worlds if world.succeeded is not None):
                world.succeeded = not world.succeeded
            return worlds
        on_success, on_failure = (arms[1], arms[0]) if fork.kind == "on failure" else arms[:2]
        succeeded, failed = _given(worlds, True), _given(worlds, False)
        return self.follow(on_success, succeeded) + self.follow(on_failure, failed)

    def _subshell(self, steps: Sequence[Step], world: World) -> list[World]:
        folder, worlds = world.folder, self.follow(steps, [world])
        for each in worlds:
            each.folder, each.has_exited = folder, False
        return worlds

    def _run(self, invocation: Invocation, world: World) -> list[World]:
        if monotonic() > self._inquiry.git.answers.deadline:
            raise PastLimit("following it takes longer than the hook's budget")
        name = program_name(invocation.argv[0]) if invocation.argv else ":"
        command = git_command(invocation)
        Disk(self._inquiry, world, invocation, self._source).apply()
        if command:
            return self._git(command, invocation, world)
        if name in ("cd", "pushd", "popd"):
            return _change_folder(invocation, world)
        world.succeeded, world.has_exited = _STATUSES.get(name), name == "exit"
        return [world]

    def _git(self, command: GitCommand, invocation: Invocation, world: World) -> list[World]:
        folder = command.folder(invocation.folder)
        options = _location_options(command, invocation)
        if prints_revision(f"git {command.name}", command.words):
            at = None if UNKNOWN in folder else self._inquiry.locate(world, folder)
            scene = at and Scene(self._inquiry, world, at, invocation)
            world.answers.add(answer(scene, command) if scene else UNKNOWN)
        command = with_answers(command, world)
        if command.name not in SUBCOMMANDS and not command.may_be_alias:
            _start_repository(command, folder, world)
        elif UNKNOWN in "".join([folder, *options]):
            self.doubts.append((command, Blame(invocation, "its folder is known only at run time")))
        elif at := self._inquiry.locate(world, folder, options):
            if not _is_for_each_submodule(invocation):
                return self._git_in(at, os.path.realpath(folder), command, invocation, world)
            paths = [f"{at.root}/{path}" for path in self._inquiry.git.submodules(at)]
            for inner in filter(None, map(self._inquiry.git.locate, paths)):
                [world, *_] = self._git_in(inner, inner.root, command, invocation, world)
        return [world]

    def _git_in(
        self, at: Location, folder: str, command: GitCommand, invocation: Invocation, world: World
    ) -> list[World]:
        scene = Scene(self._inquiry, world, at, invocation)
        scene.folder = folder if folder.startswith(at.root) else at.root
        pairs = (each.partition("=") for each in command.outer.values("-c"))
        scene.settings = {config_key(key): value if sign else "true" for key, sign, value in pairs}
        scene.has_literal_paths = command.outer.has("--literal-pathspecs")
        if UNKNOWN in command.name:
            doubt = "its subcommand is known only at run time"
            self.doubts.append((command, Blame(invocation, doubt)))
        elif command.name in SUBCOMMANDS:
            world.succeeded = SUBCOMMANDS[command.name](scene, command.given)
            world.note_losses(Blame(invocation, scene.doubt))
        elif command.may_be_alias and (alias := scene.setting(f"alias.{command.name.lower()}")):
            if len(self._aliases) >= MOST_ALIASES:
                raise PastLimit(f"its aliases nest more than {MOST_ALIASES} levels deep")
            self._aliases.append(command.name)
            worlds = self._alias(alias, scene, command)
            self._aliases.pop()
            return worlds
        return [world]

    def _alias(self, alias: str, scene: Scene, command: GitCommand) -> list[World]:
        import shlex

        if alias.startswith("!"):
            # Git runs it at the top of the checkout, with the arguments after it.
            text = shlex.join(["sh", "-c", f'{alias[1:]} "$@"', "sh", *command.words])
            if not command.words:
                text = alias[1:]
            text = text.replace(UNKNOWN, "'$unknown'")
            where = self._surroundings._replace(folder=scene.at.root)
            reading = read(text, where, self._inquiry.git.answers.deadline)
            if reading.past_limit or reading.unparsed:
                raise PastLimit(f"its alias {command.name} cannot be read")
            return self._subshell(reading.steps, scene.world)
        try:
            inner = split_git([*shlex.split(alias), *command.words])
        except ValueError:
            inner = None
        if inner is None:
            return [scene.world]
        inner.outer.options[:0] = command.outer.options
        return self._git_in(scene.at, scene.folder, inner, scene.command, scene.world)


def _distinct(worlds: list[World]) -> list[World]:
    distinct: list[World] = []
    distinct.extend(world for world in worlds if world not in distinct)
    if len(distinct) > MOST_WAYS:
        raise PastLimit(f"it can run in more than {MOST_WAYS} ways")
    return distinct


def _given(worlds: list[World], succeeded: bool) -> list[World]:
    """A copy of each world in which the last command can have ended like this."""
    possible = [world.copy() for world in worlds if world.succeeded in (succeeded, None)]
    for world in possible:
        world.succeeded = succeeded
    return possible


def _possible(arms: list[list[Step]], world: World) -> list[list[Step]]:
    """The reader gives an arm for each folder that the shell may be in. The world may know."""
    folders = [next((s.folder for s in arm if isinstance(s, Invocation)), None) for arm in arms]
    if world.folder is None or world.folder not in folders:
        return arms
    return [
        arm for arm, folder in zip(arms, folders, strict=True) if folder in (world.folder, None)
    ]


def _change_folder(invocation: Invocation, world: World) -> list[World]:
    target = invocation.argv[-1]
    if len(invocation.argv) < 2 or target.startswith(("-", "+")) or UNKNOWN in target:
        world.folder = None
        return [world]
    failed = world.copy()
    failed.folder, failed.succeeded = invocation.folder, False
    world.folder, world.succeeded = os.path.normpath(os.path.join(invocation.folder, target)), True
    is_there = os.path.isdir(world.folder) or os.path.realpath(world.folder) in world.made
    return [world] if is_there else [world, failed]


def _location_options(command: GitCommand, invocation: Invocation) -> list[str]:
    environment, options = dict(invocation.environment), []
    for option, variable in (("--git-dir", "GIT_DIR"), ("--work-tree", "GIT_WORK_TREE")):
        for value in command.outer.values(option)[-1:] or [environment.get(variable, "")]:
            options += [f"{option}={value}"] if value else []
    return options


def _is_for_each_submodule(invocation: Invocation | None) -> bool:
    while invocation and (invocation := invocation.launcher):
        command = git_command(invocation)
        if command and command.name == "submodule":
            return True
    return False


def _start_repository(command: GitCommand, folder: str, world: World) -> None:
    names = command.given.operands
    if command.name == "init":
        start_repository(world, os.path.join(folder, *names[:1]), is_clone=False)
    elif command.name == "clone" and names:
        default = names[0].rstrip("/").replace(":", "/").rpartition("/")[2].removesuffix(".git")
        start_repository(world, os.path.join(folder, *names[1:2] or [default]), is_clone=True)
