"""Trees at the edges of the engine's rules, as data: (type, props, *children)."""

from hooktypes import ui

# Stands for a callback, in Python and in JavaScript.
CALLBACK = "callback"


def text(*children, **props):
    return ("Text", props, *children)


def box(*children, **props):
    return ("Box", props, *children)


def button(*children, **props):
    return ("Button", {"onPress": CALLBACK, **props}, *children)


def field(**props):
    return ("Input", {"onSubmit": CALLBACK, **props})


def select(*values):
    options = [{"value": value} for value in values]
    return ("Select", {"key": "k", "options": options, "onSelect": CALLBACK})


def nested(depth):
    return box(nested(depth - 1)) if depth > 1 else box("x")


LINK = ("Link", {"href": "https://example.com"})
PIXEL = {"rgba": "AAAAAA==", "width": 1, "height": 1}

VALID = [
    box("bare", 3, None, False),
    text("a", text("b"), LINK),
    box(text("a", key="k"), ("Code", {"source": "a", "key": "c"})),
    text("a\tb\r\nc \u202e \xa0"),
    text("a", color="#ff0000", backgroundColor="rgb(1, 2, 3)"),
    box(text("a", hover={"bold": True}), key="k"),
    box("a", key="k", hover={"borderColor": "red"}),
    text("a", hover={"bold": True, "scope": "s"}),
    box(width="50%", height=1.5, margin=-1),
    button("a"),
    button("a", label="l"),
    button("a", text("b"), key="k"),
    button(box(text("b"), text("c")), key="k"),
    button(label="a", hotkey="/", plain=True),
    box(button("a"), button("a")),
    box(field(key="k", onInput=CALLBACK), select("a", "b"), button("k")),
    ("Markdown", {"text": "[a](https://example.com)", "key": "k", "onLinkPress": CALLBACK}),
    ("Code", {"source": "a\n\tb", "startLine": 2}),
    ("Progress", {"label": "a", "value": 2}),
    ("Raster", {"key": "r", "columns": 1, "rows": 1, "cells": "QQAAAAAAAAEAAAAB"}),
    ("Image", {"source": PIXEL, "columns": 1, "rows": 1, "alt": "a"}),
    ("Svg", {"source": "<svg/>", "alt": "a"}),
    nested(32),
]

# Each with a part of the message that hooktypes gives.
INVALID = [
    (text(box()), "put Box in a Box"),
    (text(button("a")), "holds only texts, Text and Link"),
    ((*LINK, ("Code", {"source": "x"})), "Link holds only"),
    (text("a\x1b[31mb"), "control character '\\x1b'"),
    (text("a\x9bb"), "control character"),
    (text("a\x7fb"), "control character"),
    (("Code", {"source": "a\x00b"}), "Code's source holds"),
    (text("a", colour="red"), "Did you mean 'color'?"),
    (text("a", color="a;b"), "color must be a theme key"),
    (text("a", bold="yes"), "bold must be"),
    (box(flexDirection="down"), "flexDirection must be"),
    (text("a", hover={"bold": True}), "needs a Box with a key"),
    (box(key="k", hover={"bordercolor": "red"}), "Did you mean 'borderColor'?"),
    (box(width=-1), "from 0 to 10000"),
    (box(width="5px"), "percentage"),
    (text("a", maxLines=0), "whole number"),
    (button(key="k"), "needs a label"),
    (button("a", "b"), "needs a key"),
    (button(box(), key="k"), "needs a label"),
    (button(text(LINK), key="k"), "not Link"),
    (button("a", hotkey="A"), "lowercase letter"),
    (("Button", {"label": "a"}), "onPress is missing"),
    (button("a", onPress=3), "must be a function"),
    (field(key=""), "needs a key"),
    (box(field(key="k"), field(key="k")), "drawn twice"),
    (select(), "one or more"),
    (select("a", "a"), "a value of its own"),
    (("Markdown", {"text": "x", "onLinkPress": CALLBACK}), "needs a key"),
    (("Markdown", {"text": "x", "key": "k", "pressableLinks": ["a"]}), "needs onLinkPress"),
    (("Progress", {"label": " "}), "not blank"),
    (nested(33), "nested more than"),
]


def element(row):
    if not isinstance(row, tuple):
        return row
    kind, props, *children = row
    props = {name: print if value == CALLBACK else value for name, value in props.items()}
    return getattr(ui, kind)(*map(element, children), **props)
