"""Gives payloads to the module `hooks.py` on each host that speaks the classic protocol."""

import asyncio
import json
from urllib.request import Request, urlopen

import pytest

from hooktypes.hosts.resident import ResidentHost

TOKEN = {"HOOKTYPES_TOKEN": "s3cret"}


def posted(url, payload, headers=None):
    headers = (headers or {}) | {"Authorization": "Bearer s3cret"}
    request = Request(url, json.dumps(payload).encode(), headers)
    with urlopen(request, timeout=120) as response:
        return json.load(response)


def as_a_command(work, payloads):
    return [json.loads(work.hooktypes("run", "hooks.py", stdin=one).stdout) for one in payloads]


def over_http(work, payloads):
    with work.serving("hooks.py", env=TOKEN) as url:
        return [posted(url, one) for one in payloads]


def in_the_sdks_host(work, payloads):
    host = ResidentHost(work.project / "hooks.py", name="the test", unserved=())
    return [asyncio.run(host.respond(one)) for one in payloads]


every_host = pytest.mark.parametrize("host", [as_a_command, over_http, in_the_sdks_host])
