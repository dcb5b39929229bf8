"""The shell command of an entry. It is in the shell form, since older engines ignore `args`."""

import json

from hooktypes.catalog.classic import classic_event
from hooktypes.hosts.classic.entries import BACKGROUND, PROJECT, REMIND
from hooktypes.hosts.classic.entry_flags import ROOT
from hooktypes.installing.choices import Choices
from hooktypes.installing.shell_words import shell_text
from hooktypes.installing.slots import Slot
from hooktypes.installing.target import Target

_NOT_JSON = "hooktypes: something else writes to stdout beside the answer; silence it: %.200s"


def command_for(target: Target, slot: Slot, choices: Choices, blocks: bool) -> str:
    """`blocks` says whether a failure must refuse the event."""
    failure = _refusal(target, slot.event) if blocks else "exit 1"
    text = _answering(target, slot, choices, blocks, failure)
    if choices.start:
        return text
    # `sh` would say only that it cannot open a file.
    cause = _launcher_fault(target, "is missing, as after a switch of branch")
    launcher = _from_root(target, _launcher(target))
    return f"[ -f {launcher} ] || {{ {_saying(cause)}; {failure}; exit; }}; {text}"


def _answering(target: Target, slot: Slot, choices: Choices, blocks: bool, failure: str) -> str:
    text = _invocation(target, slot, choices)
    if classic_event(slot.event).replaces_the_engine or not (blocks or slot.role == "reminder"):
        return f"{text} || {failure}"
    # An empty script succeeds, and the engine takes silence for a yes. So there must be an answer.
    # It takes any text that is not JSON for a yes too, such as an answer after a program's banner.
    # With status 1, the launcher or hooktypes has said what is wrong.
    return (
        f'answer=$( {text} ); case $?$answer in 0\\{{*\\}}) printf %s "$answer"; exit ;; 1) ;; '
        f"0?*) printf '{_NOT_JSON}' \"$answer\" >&2 ;; "
        f"*) {_saying(_no_answer(target, choices))} ;; esac; {failure}"
    )


def _invocation(target: Target, slot: Slot, choices: Choices) -> str:
    words = ["run", target.module]
    if slot.role == "reminder":
        words = ["install", target.module, REMIND]
    else:
        if slot.role == "background":
            words.append(BACKGROUND)
        for flag, value in choices.flags.items():
            words += [flag] if value is None else [flag, value]
    start = choices.start or f"sh {_launcher(target)}"
    text = _from_root(target, f"{start} {shell_text(words)}")
    if target.serves_other_folders and slot.role != "reminder":
        text += f" {shell_text([ROOT, target.root])}"
    return text


def _from_root(target: Target, text: str) -> str:
    """The engine's variable is the folder that the session started in, and may not be the root."""
    return text.replace(f'"{PROJECT}"', shell_text([target.root]))


def _no_answer(target: Target, choices: Choices) -> str:
    if choices.start:
        return (
            "hooktypes: this entry's program gave no answer; repair it, or give another --command"
        )
    return _launcher_fault(target, "is damaged")


def _launcher(target: Target) -> str:
    return shell_text([target.spelt(target.launcher).replace("\\", "/")])


def _launcher_fault(target: Target, fault: str) -> str:
    fix = f"restore it, or in the project root run: {target.install_command}"
    return f"hooktypes: the launcher {fault}; {fix}"


def _saying(message: str) -> str:
    return f"{shell_text(['printf', '%s', message])} >&2"


def _refusal(target: Target, event: str) -> str:
    """Shell text that refuses the event on every engine. Older ones ignore `onFailure`."""
    if classic_event(event).obeys_exit_2:
        return "exit 2"
    # On this event status 2 stops nothing, and only a JSON answer refuses.
    message = f"{target.name} cannot run; `hooktypes explain --run --event {event}` shows why"
    own = {"hookEventName": event, "decision": {"behavior": "deny", "message": message}}
    return shell_text(["printf", "%s", json.dumps({"hookSpecificOutput": own})])
