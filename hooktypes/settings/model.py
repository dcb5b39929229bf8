"""Classic configuration as read from its files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal

from hooktypes.settings.findings import Finding

Kind = Literal["user", "project", "local", "flag", "managed", "plugin", "skill", "agent"]

# Lowest precedence first. `flag` is a file given to `--settings`.
SETTINGS_KINDS: tuple[Kind, ...] = ("user", "project", "local", "flag", "managed")


@dataclass(frozen=True)
class Provenance:
    file: Path
    kind: Kind
    name: str | None = None  # of the plugin, skill or agent
    plugin: Path | None = None  # the folder of the plugin that ships the file
    marketplace: str | None = None  # of a plugin that is installed

    @property
    def root(self) -> Path | None:
        """What `${CLAUDE_PLUGIN_ROOT}` stands for here."""
        return self.plugin or (self.file.parent if self.kind == "skill" else None)


@dataclass(frozen=True, eq=False)
class Group:
    origin: Provenance
    event: str
    matcher: str | None
    line: int  # of the matcher, if there is one


@dataclass(frozen=True, eq=False, kw_only=True)
class BaseHandler:
    type: ClassVar[str]
    group: Group
    line: int
    raw: Mapping[str, object] = field(repr=False)
    key_lines: Mapping[str, int] = field(repr=False)
    rule: str | None = None  # the `if`
    timeout: float | None = None
    on_failure: Literal["continue", "block"] = "continue"
    once: bool = False
    status_message: str | None = None

    @property
    def event(self) -> str:
        return self.group.event

    @property
    def matcher(self) -> str | None:
        return self.group.matcher

    @property
    def origin(self) -> Provenance:
        return self.group.origin

    @property
    def file(self) -> Path:
        return self.origin.file

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def line_of(self, key: str) -> int:
        return self.key_lines.get(key, self.line)


@dataclass(frozen=True, eq=False, kw_only=True)
class CommandHandler(BaseHandler):
    type = "command"
    command: str
    args: tuple[str, ...] | None = None  # None for the shell form
    shell: Literal["bash", "powershell"] = "bash"
    async_: bool = False
    async_rewake: bool = False

    @property
    def label(self) -> str:
        return " ".join([self.command, *(self.args or ())])


@dataclass(frozen=True, eq=False, kw_only=True)
class HttpHandler(BaseHandler):
    type = "http"
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    allowed_env_vars: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.url


@dataclass(frozen=True, eq=False, kw_only=True)
class McpToolHandler(BaseHandler):
    type = "mcp_tool"
    server: str
    tool: str
    input: Mapping[str, object] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return f"{self.server}/{self.tool}"


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelHandler(BaseHandler):
    prompt: str
    model: str | None = None

    @property
    def label(self) -> str:
        return self.prompt


class PromptHandler(ModelHandler):
    type = "prompt"


class AgentHandler(ModelHandler):
    type = "agent"


Handler = CommandHandler | HttpHandler | McpToolHandler | PromptHandler | AgentHandler


@dataclass(frozen=True)
class Switch:
    """A boolean setting, and the line that sets it."""

    on: bool
    line: int


@dataclass(frozen=True)
class Source:
    """One file. `handlers` holds its well-formed entries even when the file is voided."""

    origin: Provenance
    handlers: tuple[Handler, ...] = ()
    problems: tuple[Finding, ...] = ()
    voided_by: Finding | None = None
    disable_all_hooks: Switch | None = None
    allow_managed_hooks_only: Switch | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    enabled_plugins: Mapping[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Configuration:
    """Sources in the engine's order. `project` is None where the files do not imply one."""

    sources: tuple[Source, ...]
    project: Path | None
    home: Path
    # The settings files in the folders around, which this session does not read.
    not_read: tuple[Source, ...] = ()

    @cached_property
    def handlers(self) -> tuple[Handler, ...]:
        return tuple(handler for source in self.sources for handler in source.handlers)

    @cached_property
    def settings(self) -> tuple[Source, ...]:
        """The settings files that the engine accepts, lowest precedence first."""
        live = (source for source in self.sources if not source.voided_by)
        return tuple(source for source in live if source.origin.kind in SETTINGS_KINDS)

    @cached_property
    def env(self) -> dict[str, str]:
        """The variables that the settings give to every handler."""
        return {name: value for source in self.settings for name, value in source.env.items()}
