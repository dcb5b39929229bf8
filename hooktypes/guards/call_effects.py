"""The effects of one call, which all path rules share."""

from __future__ import annotations

import os
from collections.abc import Iterator

from hooktypes.guards.file_tools import FILE_TOOLS, paths_of
from hooktypes.guards.tool_calls import Call
from hooktypes.paths import Folders
from hooktypes.paths.shortcut import has_remover, program_words
from hooktypes.shell.effects import effects_of
from hooktypes.shell.effects.job import absolute
from hooktypes.shell.effects.record import Effect
from hooktypes.shell.globs import files_fitting
from hooktypes.shell.limits import Budget, Unreadable
from hooktypes.shell.nodes import UNFOLLOWED
from hooktypes.shell.reading import Invocation, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.shell.effects.record import Kind


# The Grep tool is ripgrep, which also looks into hidden files but not into these folders.
_HISTORIES = (".git", ".svn", ".hg", ".bzr", ".jj", ".sl")

# What has an effect: a command, text that is not parsed, or else the call itself.
Cause = Invocation | Unread | None


class CallEffects:
    """`obstacle` says why there may be more effects than these. `text` is what the call spells."""

    def __init__(self, call: Call, folders: Folders) -> None:
        self._call, self._folders = call, folders
        self.effects: list[tuple[Effect, Cause]] = []
        self.obstacle: str | None = None
        # The bound that left something out of the reading, if one did.
        self.bound: str | None = None
        text = call.arguments.get("command")
        is_shell = isinstance(text, str) and call.tool not in FILE_TOOLS
        self.text = str(text) if is_shell else " ".join(path for path, _ in paths_of(call))
        try:
            self.effects.extend(self._of_shell() if is_shell else self._of_file_tool())
        except Unreadable as error:
            self.obstacle = str(error)

    def _of_shell(self) -> Iterator[tuple[Effect, Cause]]:
        # A file tool has no need of the parser.
        from hooktypes.guards.reading import reading_of

        reading = reading_of(self._call)
        self.obstacle, self.bound = reading.past_limit, reading.unfollowed
        for command in reading.invocations:
            if self.bound and UNFOLLOWED in "".join(command.argv[:1]):
                self.obstacle = self.obstacle or self.bound
            yield from ((effect, command) for effect in effects_of(command))
        for unread in dict.fromkeys(reading.unparsed):
            yield from ((effect, unread) for effect in self._of_words(unread.text))

    def _of_words(self, text: str) -> Iterator[Effect]:
        """Text that is not parsed may do anything to any of its words."""
        from hooktypes.shell.rough import rough_words

        working, budget, words = self._folders.working, Budget(), rough_words(text)
        removes = has_remover(program_words(" ".join(words).lower()))
        kinds: list[Kind] = ["read", "write", "remove"] if removes else ["read", "write"]
        for word in words:
            word = self._folders.home + word[1:] if word.startswith("~/") else word
            for path in files_fitting(word, working, budget, frozenset()) or [word]:
                yield from (Effect(absolute(working, path), kind) for kind in kinds)

    def _of_file_tool(self) -> Iterator[tuple[Effect, Cause]]:
        call = self._call
        for name, kind in paths_of(call):
            path = absolute(self._folders.working, os.path.expanduser(name.replace("\0", "")))
            if call.tool == "Grep":
                effects = effects_of(self._ripgrep(path))
            elif call.tool == "Glob":
                effects = [Effect(path, "open"), *self._listed_folders(path)]
            elif call.tool is None and os.path.isdir(path):
                effects = [Effect(path, "open")]
            else:
                effects = [Effect(path, kind, replaces=call.tool == "Write")]
            yield from ((effect, None) for effect in effects)

    def _text(self, key: str) -> str:
        value = self._call.arguments.get(key)
        return value.replace("\0", "") if isinstance(value, str) else ""

    def _ripgrep(self, path: str) -> Invocation:
        arguments = self._call.arguments
        globs = [f"!{name}" for name in _HISTORIES]
        for word in self._text("glob").split():
            globs += [word] if "{" in word else filter(None, word.split(","))
        words = ["--hidden", *(f"--glob={glob}" for glob in globs), "-e", self._text("pattern")]
        words += [] if arguments.get("output_mode") == "content" else ["--files-with-matches"]
        words += ["--ignore-case"] if arguments.get("-i") else []
        words += ["--multiline", "--multiline-dotall"] if arguments.get("multiline") else []
        words += [f"--type={self._text('type')}"] if self._text("type") else []
        argv = ("rg", *words, "--", path)
        return Invocation(argv, (), 1, self._folders.working, argv[1:], None)

    def _listed_folders(self, path: str) -> Iterator[Effect]:
        from hooktypes.shell.effects.searches import singled_out

        folders = os.path.expanduser(self._text("pattern")).rpartition("/")[0]
        return singled_out(os.sep if folders.startswith("/") else path, [folders])
