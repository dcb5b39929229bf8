import sys
import textwrap

import pytest

from hooktypes.analysis.hooks.scan import UNKNOWN, scan
from hooktypes.loading import load
from tests.workspace import module

IMPORTS = "import asyncio, contextlib, dataclasses, functools, threading, types, typing\n"
PASS = "lambda api, e, next: next(e)"


@pytest.fixture
def scanned(tmp_path, monkeypatch):
    """The scan of the last hook of a module."""
    monkeypatch.setattr(sys, "path", [*sys.path])

    def scanned(body, top="", **neighbours):
        for name, text in neighbours.items():
            (tmp_path / f"{name}.py").write_text(textwrap.dedent(text))
        (tmp_path / "hooks.py").write_text(module(body, IMPORTS + textwrap.dedent(top)))
        return scan(load(tmp_path / "hooks.py").plugin.hooks[-1])

    yield scanned
    for name, loaded in list(sys.modules.items()):
        if str(vars(loaded).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


def hook(*lines):
    return "\n    ".join(["@on(Bash)\nasync def hook(a, e, n):", *lines])


HELPERS = """
def tell(x, text="hi"): x.ui.toast(text)
def by_noun(ui): ui.toast("x")
class Teller:
    def __init__(self, x): self._api = x
    @property
    def ui(self): return self._api.ui
    def tell(self): self._api.ui.toast("x")
    def unused(self): self._api.fs.read("x")
    @staticmethod
    def static(x): x.ui.toast("x")
    @classmethod
    def make(cls, x): return cls(x)
class Child(Teller):
    def __init__(self, x): super().__init__(x)
class Managed(Teller):
    async def __aenter__(self): return self
    async def __aexit__(self, *_): self.tell()
@dataclasses.dataclass
class Context:
    name: str
    engine: object
class Pair(typing.NamedTuple):
    engine: object
def logged(function):
    def wrapper(*args, **kwargs): return function(*args, **kwargs)
    return wrapper
@logged
def decorated(first, x): x.ui.toast("x")
@functools.cache
def cached(x): x.ui.toast("x")
def identity(x): return x
def endless(*args): return endless(1, *args)
TABLE, ALIAS, PARTIAL = {"Bash": tell}, tell, functools.partial(decorated, 1)
"""


@pytest.mark.parametrize(
    "code",
    [
        "a.ui.toast('x')",
        "ui = a.ui; ui.toast('x')",
        "say = a.ui.toast; say('x')",
        "list(map(a.ui.toast, 'xy'))",
        "getattr(a.ui, 'toast')('x')",
        "tell(a)",
        "tell(x=a)",
        "tell(*[a])",
        "tell(**{'x': a})",
        "by_noun(a.ui)",
        "ALIAS(a)",
        "TABLE[e.tool](a)",
        "TABLE.get(e.tool)(a)",
        "[f(a) for _, f in TABLE.items()]",
        "PARTIAL(a)",
        "functools.partial(tell, a)()",
        "decorated(1, a)",
        "cached(a)",
        "Teller(a).tell()",
        "Teller(a).ui.toast('x')",
        "Teller.static(a)",
        "Teller.make(a).tell()",
        "Child(a).tell()",
        "async with Managed(a): pass",
        "Context('x', a).engine.ui.toast('x')",
        "Pair(a).engine.ui.toast('x')",
        "types.SimpleNamespace(k=a).k.ui.toast('x')",
        "x, y = e, a; y.ui.toast('x')",
        "kept = []; kept.append(a); kept[0].ui.toast('x')",
        "identity(a).ui.toast('x')",
        "(lambda: a.ui.toast('x'))()",
        "(lambda x=a: x.ui.toast('x'))()",
        "await asyncio.to_thread(tell, a)",
        "asyncio.get_running_loop().call_later(1, tell, a)",
        "threading.Thread(target=tell, args=(a,)).start()",
        "print({'onPress': lambda api: api.ui.toast('x')})",
        "print(f'{a.ui.toast(1)}')",
        "endless(1); typing.cast(Api, a).ui.toast('x')",
    ],
)
def test_api_is_followed(scanned, code):
    found = scanned(hook(code), HELPERS)
    assert {call.name for call in found.api_calls} == {"ui.toast"}
    assert not found.api_lost_at


@pytest.mark.parametrize(
    ("top", "code"),
    [
        ("import near", "near.tell(a)"),
        ("from near import tell as say", "say(a)"),
        ("from . import near", "near.tell(a)"),
        ("", "import near; near.tell(a)"),
        ("", "from near import tell; tell(a)"),
        ("", "from . import near; near.tell(a)"),
    ],
)
def test_a_call_in_a_neighbour_has_the_neighbours_line(scanned, top, code):
    [call] = scanned(hook(code), top, near="\ndef tell(x):\n    x.ui.toast('x')").api_calls
    assert call.place.endswith("near.py:3")


@pytest.mark.parametrize(
    ("keep", "use"),
    [
        ("global KEPT; KEPT = api", "KEPT"),
        ("holder.api = api", "holder.api"),
        ("shelf['api'] = api", "shelf['api']"),
        ("nonlocal cell; cell = api", "cell"),
    ],
)
def test_one_hook_may_keep_api_for_another(scanned, keep, use):
    top = "KEPT, holder, shelf = None, types.SimpleNamespace(api=None), {}"
    body = f"cell = None\n@on(Read)\ndef first(api, e, next):\n    {keep}\n"
    found = scanned(body + hook(f"{use}.ui.status('x')"), top)
    assert [call.name for call in found.api_calls] == ["ui.status"]


def test_a_method_as_a_hook(scanned):
    top = """
    class Plugin:
        def hook(self, api, e, next):
            self._api = api
            self.show()
        def show(self): self._api.ui.status("x")
    """
    [call] = scanned("on(Bash, Plugin().hook)", top).api_calls
    assert (call.name, call.arguments) == ("ui.status", ("x",))


def test_another_object_called_api_is_not_it(scanned):
    top = "def fetch(api): api.http.fetch('x')\nimport json"
    found = scanned(hook("fetch(json.loads('1'))", "a.plugin.name"), top)
    assert not found.api_calls
    assert [call.name for call in found.api_guesses] == ["http.fetch"]


@pytest.mark.parametrize("code", ["getattr(a, e.command)", "eval('f')(a)", "made(a)", "id([a])"])
def test_it_says_where_it_loses_api(scanned, code):
    assert scanned(hook(code), "made = eval('lambda x: x.ui.toast(1)')").api_lost_at


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        ("a.env.get(NAME)", [("USER",)]),
        ("get(a, 'A'), get(a, 'B')", [("A",), ("B",)]),
        ("[a.env.get(name) for name in ('A', 'B')]", [("A",), ("B",)]),
        ("a.env.get(e.command)", [(UNKNOWN,)]),
        ("name = 'A'; name += e.tool; a.env.get(name)", [("A",), (UNKNOWN,)]),
        ("a.state.get({'key': NAME, 'id': e.tool})", [({"key": "USER", "id": UNKNOWN},)]),
        ("a.state.get(key=NAME)", [({"key": "USER"},)]),
    ],
)
def test_literal_arguments(scanned, code, arguments):
    found = scanned(hook(code), "NAME = 'USER'\ndef get(x, name): x.env.get(name)")
    assert [call.arguments for call in found.api_calls] == arguments


ANSWERS = """
NO, PLAIN = Deny("no"), {"deny": "no"}
def no(): return NO
class Rules:
    verdict = NO
class Lazy:
    def __getattr__(self, name): return NO
LATER = {}
"""


@pytest.mark.parametrize(
    ("answer", "refuses"),
    [
        *((each, "yes") for each in ("NO", "PLAIN", "no()", "Rules.verdict", "Ask('?')")),
        ("Deny(reason='no')", "yes"),
        ("Ask(*['?'])", "yes"),
        ("Lazy().verdict", "unknown"),
        ("LATER['verdict']", "unknown"),
        ("Bash.Result(deny='no')", "yes"),
        ("e.Result(deny=e.command)", "yes"),
        ("dict(deny='no')", "yes"),
        ("{'decision': {'behavior': 'deny'}}", "yes"),
        ("n(e) if n.called else NO", "yes"),
        ("n(e).with_(deny='no')", "yes"),
        ("n(e).with_(deny=None)", "no"),
        ("n(e)", "no"),
        ("(NO, n(e))[1]", "no"),
        ("isinstance(e, Deny) and n(e)", "no"),
        ("Allow()", "no"),
        ("{**n(e), 'additionalContext': ['x']}", "no"),
        ("eval(e.command)", "unknown"),
        ("{e.tool: 'no'}", "unknown"),
    ],
)
def test_refusals(scanned, answer, refuses):
    function = f"lambda a, e, n: {answer}"
    found = scanned(f"on(Bash, {function}).catch({function})", ANSWERS)
    assert (found.refuses, found.catch_refuses) == (refuses, refuses)
    assert found.fails_closed == (refuses != "no")


@pytest.mark.parametrize(
    ("answer", "allows"),
    [("n(e)", "no"), ("Allow()", "yes"), ("Allow(updatedInput={'command': 'ls'})", "yes")],
)
def test_allowing(scanned, answer, allows):
    assert scanned(f"on(Bash, lambda a, e, n: {answer})").allows == allows


def test_a_refusal_that_passes_through_a_library(scanned):
    top = "def decide(e): return Deny('no')"
    assert scanned(hook("return await asyncio.to_thread(decide, e)"), top).refuses == "yes"


def test_a_hook_with_no_source_gets_the_safe_setting(scanned):
    found = scanned(f"on(Bash, {PASS}).catch(eval({PASS!r}))")
    assert (found.catch_refuses, found.fails_closed) == ("unknown", True)


def test_atoms(scanned):
    top = "one, two = Atom('one', 0), Atom('two', 0)\ndef bump(x, atom): update(x, atom, abs)"
    found = scanned(
        hook("bump(a, one)", "read(a, derive_)", "read(a, e.x)"),
        top + "\nderive_ = derive((two,), abs)",
    )
    assert {each.atom and each.atom.key for each in found.atoms_read} == {"one", "two", None}
    assert [each.atom.key for each in found.atoms_written] == ["one"]


def test_annotations_are_never_evaluated(scanned):
    top = """
    def handler(engine: "Api", other: "1 / 0"): engine.ui.toast("x")
    handler.__annotations__["engine"] = None
    """
    assert [call.name for call in scanned(hook("print(handler)"), top).api_calls] == ["ui.toast"]


def test_no_property_of_the_users_runs(scanned):
    top = """
    class Touchy:
        @property
        def value(self): os._exit(9)
        def __getattr__(self, name): os._exit(9)
    touchy = Touchy()
    """
    assert (
        scanned(hook("touchy.value, touchy.other, touchy(1)", "return n(e)"), top).refuses == "no"
    )


def test_a_long_chain_of_helpers(scanned):
    top = "".join(f"def f{at}(x): return f{at + 1}(x)\n" for at in range(1500))
    found = scanned(hook("return f0(a)"), top + "def f1500(x): x.ui.log(1); return Deny('no')")
    assert (found.refuses, len(found.api_calls)) == ("yes", 1)
