"""Hides the credentials that past commands held, since a report gets pasted and shared."""

import re

_NAME = r"(?:key|token|secret|passw(?:or)?d|passphrase|pwd|pass|credentials?|auth)\w{0,20}+"
_VALUE = r"""(?:"[^"]*+"?|'[^']*+'?|[^\s"'`;&|])++"""
_SECRET_NAME = re.compile(_NAME + "$", re.I)
# The group is kept, and the rest of the match is hidden.
_SECRETS = re.compile(
    "|".join(
        (
            r"((?:authorization|cookie|api-key|-token): *(?:bearer |basic |token )?)[^\s\"'`]++",
            rf"""({_NAME}(?:=|["']: *)|--[\w-]{{0,20}}{_NAME} +|bearer +){_VALUE}""",
            rf"((?:-u|--user)[ =][\w.@-]{{1,80}}:){_VALUE}",
            rf"(\b(?:mysql\w*|mariadb[\w-]*|sshpass)\b[^\n;&|]{{0,200}}? (?-i:-p) ?){_VALUE}",
            r"(://[^\s/:@]{0,200}+:)[^\s/@]{1,200}+(?=@)",
            r"\b(sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza)[\w-]{8,}+",
        )
    ),
    re.I,
)


def masked(text: str) -> str:
    """The text with `***` for each value that is named or shaped like a credential."""
    return _SECRETS.sub(lambda found: f"{found[found.lastindex or 0]}***", text)


def masked_json(value: object) -> object:
    """`masked`, for every string of a JSON value."""
    if isinstance(value, dict):
        return {
            key: "***" if isinstance(one, str) and _SECRET_NAME.search(key) else masked_json(one)
            for key, one in value.items()
        }
    if isinstance(value, list):
        return list(map(masked_json, value))
    return masked(value) if isinstance(value, str) else value
