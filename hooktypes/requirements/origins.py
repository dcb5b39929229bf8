"""Where an installed distribution came from, by the record that installers keep (PEP 610)."""

import json
import re
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname


@dataclass(frozen=True)
class PackageSource:
    """The URL that a distribution can be installed from. It holds no credentials."""

    url: str

    @property
    def path(self) -> Path | None:
        """The file or folder, if the URL is one on this machine."""
        parts = urlsplit(self.url)
        if parts.scheme == "file":
            return Path(url2pathname(parts.path))
        is_repository = parts.scheme.endswith("+file")
        return Path(url2pathname(parts.path.partition("@")[0])) if is_repository else None


def origin_of(name: str) -> PackageSource | None:
    """None if the distribution came from a package index, or is not installed."""
    try:
        record = json.loads(distribution(name).read_text("direct_url.json") or "{}")
    except (PackageNotFoundError, ValueError):
        return None
    if "url" not in record:
        return None
    url = without_credentials(record["url"])
    if repository := record.get("vcs_info"):
        url = f"{repository['vcs']}+{url}@{repository['commit_id']}"
    if folder := record.get("subdirectory"):
        url += f"#subdirectory={folder}"
    return PackageSource(url)


def without_credentials(text: str) -> str:
    """Takes the user, the password and the query, which may hold a token, out of each URL."""

    def cleaned(url: re.Match[str]) -> str:
        # The user of an SSH URL, which is nearly always `git`, is part of the address.
        user = (url["user"] or "").partition(":")[0] if url["scheme"].endswith("ssh") else ""
        return f"{url['scheme']}://{user and user + '@'}{url['rest']}"

    pattern = r"(?P<scheme>[\w+]+)://(?:(?P<user>[^/\s]*)@)?(?P<rest>[^?\s]*)(?:\?[^#\s]*)?"
    return re.sub(pattern, cleaned, text)
