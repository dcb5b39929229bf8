"""Turns a hook's attempt to end the process into a failure of that hook."""

import os

end_process = os._exit


class Exited(BaseException):
    """A hook ended the process that it ran in, or tried to."""


def how_it_ended(code: int) -> str:
    """`code` is a process's exit status, or minus the signal that ended it."""
    return f"the process ended with {f'signal {-code}' if code < 0 else f'exit status {code}'}"


def refuse_os_exit() -> None:
    """Makes `os._exit` raise in this process. A child that a hook forks may still call it."""
    pid = os.getpid()

    def exit(status: int) -> None:
        if os.getpid() == pid:
            raise Exited(f"it called os._exit({status})")
        end_process(status)

    os._exit = exit  # type: ignore[assignment]
