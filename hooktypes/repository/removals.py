"""What programs other than git do to work: remove it, overwrite it, copy it and move it."""

import os
import re
from collections.abc import Iterator

from hooktypes.repository.files import overwrite
from hooktypes.repository.risks import file_effects, is_unknown_folder, resolved, undoes_piped_patch
from hooktypes.repository.scene import Inquiry, Scene, is_within
from hooktypes.repository.stashes import drop_stashes
from hooktypes.repository.state import HEADS, NOTHING, Blame, Change, Works, World
from hooktypes.repository.worktrees import forget_checkout
from hooktypes.shell.effects import Effect
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.programs import program_name
from hooktypes.shell.reading import Invocation

# What these write in a file's place is nothing, so it is no new version of that file.
_EMPTYING = ("", ":", "true", "truncate", "shred")


class Disk:
    """The work in files, whether or not a repository holds them."""

    def __init__(self, inquiry: Inquiry, world: World, command: Invocation, text: str) -> None:
        self._inquiry, self._world, self._command, self._text = inquiry, world, command, text
        self._program = program_name(command.argv[0]) if command.argv else ""
        self._doubt = ""

    def apply(self) -> None:
        """Changes the world as the command would."""
        effects = file_effects(self._command)
        changing = [each for each in effects if each.kind in ("write", "remove")]
        self._inquiry.read_paths.update(resolved(e) for e in effects if e.kind == "read")
        # A move writes its target while the source is still there.
        for effect in sorted(changing, key=lambda each: each.kind == "remove"):
            path = resolved(effect)
            if is_unknown_folder(effect):
                self._remove_unknown(effect)
            elif UNKNOWN not in path and not path.startswith("/dev/"):
                self._change_refs(path, effect)
                if self._inquiry.reads_files:
                    change = self._remove if effect.kind == "remove" else self._write
                    change(path, effect)
        is_undone = undoes_piped_patch(self._command)
        if is_undone and (scene := self._scene(self._command.folder)):
            overwrite(scene, None, [UNKNOWN], removes=False, unstages=False)
            self._doubt = "its patch is known only at run time"
        if changing or is_undone:
            self._world.note_losses(Blame(self._command, self._doubt))

    def _scene(self, folder: str) -> Scene | None:
        at = self._inquiry.locate(self._world, folder)
        return at and Scene(self._inquiry, self._world, at, self._command)

    def _scenes(self, path: str) -> list[Scene]:
        """The checkout that holds `path`, and those that are known to lie in it."""
        is_folder = (os.path.isdir(path) and not os.path.islink(path)) or path in self._world.made
        first = self._scene(path if is_folder else os.path.dirname(path))
        if not is_folder:
            return [first] if first else []
        roots = [self._inquiry.folder, *self._world.made]
        for scene in filter(None, [first]):
            inner = [*scene.git.submodules(scene.at), *scene.git.worktrees(scene.at)]
            roots += [os.path.join(scene.at.root, each) for each in inner]
        others = (self._scene(root) for root in roots if is_within(os.path.realpath(root), path))
        return list({scene.at: scene for scene in (first, *others) if scene}.values())

    def _files(self, path: str) -> Iterator[tuple[Scene, str, str]]:
        """Each changed file at or in `path`: its checkout, its name there, and its whole path."""
        for scene in self._scenes(path):
            root = scene.at.root
            name = os.path.relpath(path, root or path)
            names = list(scene.changes.keys() & {name} if os.path.isfile(path) else scene.changes)
            yield from ((scene, n, f"{root}/{n}") for n in names if is_within(f"{root}/{n}", path))

    def _remove(self, path: str, effect: Effect) -> None:
        if not effect.recursive and not effect.contents and os.path.isdir(path):
            return
        only = self._reached(effect) if effect.contents else None
        for scene, name, whole in self._files(path):
            if only is None or whole in only:
                self._drop(scene, name, is_meant=whole == path and self._is_named(path))
        elsewhere = self._world.elsewhere
        for whole in [each for each in elsewhere if is_within(each, path)]:
            del elsewhere[whole]
        if only is None and not effect.moves_to:
            for scene in self._scenes(path):
                _remove_repository(scene, path)

    def _reached(self, effect: Effect) -> set[str]:
        files = effect.files(Budget(self._inquiry.git.answers.deadline))
        return {resolved(effect, file) for file in files}

    def _is_named(self, path: str) -> bool:
        """Whether the text spells this file's name for `rm`, with no glob or search to find it."""
        name = re.escape(os.path.basename(path))
        is_spelt = re.search(
            rf"(?<![^\s/=]){name}(?![^\s;&|)])", re.sub(r"""['"\\]""", "", self._text)
        )
        return bool(is_spelt) and self._program != "find" and not os.path.isdir(path)

    def _drop(self, scene: Scene, name: str, is_meant: bool) -> None:
        change = scene.changes[name]
        if is_meant and not change.in_index:
            for work in (work for work in change.file if work.kind == "untracked"):
                self._world.at_stake.pop(work, None)
        scene.put(name, change._replace(file=NOTHING))

    def _remove_unknown(self, effect: Effect) -> None:
        """It may be anything that starts as its path does."""
        self._doubt = "what it removes is known only at run time"
        start = effect.path.partition(UNKNOWN)[0]
        folder, name = os.path.split(start)
        if start:
            start = os.path.join(os.path.realpath(folder), name)
        scene = self._scene(folder or self._inquiry.folder)
        ending = effect.path.rpartition(UNKNOWN)[2].strip("/*")
        for each in list(scene.changes) if scene else ():
            whole = f"{scene.at.root}/{each}" if scene else ""
            if scene and whole.startswith(start) and (not ending or f"{ending}/" in f"{whole}/"):
                self._drop(scene, each, is_meant=False)

    def _write(self, path: str, effect: Effect) -> None:
        source = resolved(effect, effect.source) if effect.source else ""
        copied = self._works_in(source) if source and UNKNOWN not in source else {}
        if effect.replaces and not self._is_edit(path, source) and path != source:
            only = self._reached(effect) if effect.contents else {path}
            # Output that is sent to an untracked file by its name is meant to take its place.
            is_empty = self._program in _EMPTYING or os.devnull in self._command.argv
            is_meant = not source and not is_empty
            for scene, name, whole in self._files(path) if os.path.lexists(path) else ():
                if whole in only:
                    self._drop(scene, name, is_meant)
            self._world.elsewhere.pop(path, None)
        if not source:
            self._inquiry.written_paths.add(path)
        for ending, works in copied.items():
            self._keep(path + ending, works)

    def _is_edit(self, path: str, source: str) -> bool:
        """Whether the new content is made from the old, as in `jq . a > new && mv new a`."""
        is_redirected = any(each.writes for each in self._command.redirections)
        is_made = source in self._inquiry.written_paths if source else not is_redirected
        return is_made and path in self._inquiry.read_paths

    def _works_in(self, path: str) -> dict[str, Works]:
        """The work of each file at or in `path`, by the rest of that file's path."""
        found = {whole: scene.changes[name].file for scene, name, whole in self._files(path)}
        found |= {
            each: works for each, works in self._world.elsewhere.items() if is_within(each, path)
        }
        return {whole.removeprefix(path): works for whole, works in found.items() if works}

    def _keep(self, path: str, works: Works) -> None:
        scene = self._scene(os.path.dirname(path))
        if scene is None or not is_within(path, scene.at.root or UNKNOWN):
            self._world.elsewhere[path] = works
            return
        name, is_there = os.path.relpath(path, scene.at.root), os.path.lexists(path)
        change = scene.changes.get(name, Change(in_head=is_there, in_index=is_there))
        scene.put(name, change._replace(file=change.file | works))

    def _change_refs(self, path: str, effect: Effect) -> None:
        folder, mark, name = f"{path}/".partition("/.git/")
        if not mark or not (scene := self._scene(folder)):
            return
        for ref in scene.refs_under(HEADS) if scene.at.common == f"{folder}/.git" else ():
            if is_within(ref, name.rstrip("/")) and not effect.moves_to:
                scene.set_ref(ref, None)


def _remove_repository(scene: Scene, path: str) -> None:
    """Drops what only the git folders of a checkout held, if `path` has them in it."""
    at = scene.at
    if is_within(at.git_dir or at.root, path):
        for name, change in scene.selected():
            scene.put(name, change._replace(staged=NOTHING))
    if at.root and is_within(at.root, path) and at.git_dir != at.common:
        forget_checkout(scene)
    if is_within(f"{at.common}/objects", path):
        drop_stashes(scene, 0)
        for ref in (*scene.refs_under(HEADS), *scene.refs_under("refs/tags/")):
            scene.set_ref(ref, None, is_pull=True)
