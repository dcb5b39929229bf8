"""Handlers that the engine counts as one. Of those that match an event, the last is kept."""

import json
from collections.abc import Hashable

from hooktypes.settings.model import (
    SETTINGS_KINDS,
    CommandHandler,
    Handler,
    HttpHandler,
    McpToolHandler,
)


def identity(handler: Handler) -> Hashable:
    origin = handler.origin
    scope = None if origin.kind in SETTINGS_KINDS else origin.root
    action: Hashable
    match handler:
        case CommandHandler():
            action = (handler.shell, handler.command, handler.args)
        case HttpHandler():
            action = handler.url
        case McpToolHandler():
            action = (handler.server, handler.tool, json.dumps(handler.input, default=str))
        case _:
            action = handler.prompt
    return (handler.event, scope, handler.type, action, handler.rule or "")
