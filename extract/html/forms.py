"""Filling in a search form as a browser would."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from urllib.parse import urlencode

from selectolax.lexbor import LexborNode

from ...core.errors import SourceError
from ...core.text import one_line
from ..rules.model import Form
from .class_names import lineage
from .document import Document
from .matching import first_element

_NEVER_SENT = ("button", "reset", "file", "image")


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    post: bytes | None = None


def submissions(document: Document, form: Form, encoding: str = "utf-8") -> Iterator[Request]:
    """A request for each combination of values. The form's other controls stay as the page sets them."""
    if (node := _form_in(document, form)) is None:
        raise SourceError(f"`{form.select}` matches no form there")
    controls = _controls(document, node)
    if any(_kind(control) == "password" for control in controls):
        raise SourceError("its form asks for a password, and only search forms are submitted")
    action = document.resolve(written) if (written := node.attributes.get("action")) else document.url
    if action is None:
        raise SourceError("its form is sent by a script, and scripts are not run")
    names = list(dict.fromkeys(map(_name, controls)))
    for name in form.values.keys() - names:
        raise SourceError(f"its form has no control named `{name}`. It has: {', '.join(names)}")
    choices = [_choices(_options(controls, name), wanted) for name, wanted in form.values.items()]
    encoding = _encoding(node, encoding)
    for values in product(*choices):
        pairs = list(_filled_in(controls, dict(zip(form.values, values, strict=True))))
        query = urlencode(pairs, safe="*", encoding=encoding, errors="xmlcharrefreplace")
        if (node.attributes.get("method") or "").lower() == "post":
            yield Request(action, query.encode())
        else:
            yield Request(f"{action.partition('?')[0]}?{query}")


def not_offered(document: Document, form: Form) -> Iterator[tuple[str, str]]:
    """The (name, value) pairs that no menu offers. They are still sent, as a script may add options."""
    controls = _controls(document, node) if (node := _form_in(document, form)) else []
    for name, wanted in form.values.items():
        options = _options(controls, name)
        if offered := set(map(_value, options)):
            yield from ((name, sent) for sent in _choices(options, wanted) if sent and sent not in offered)


def _form_in(document: Document, form: Form) -> LexborNode | None:
    node = first_element(document.tree, form.select)
    around = next((above for above in lineage(node) if above.tag == "form"), None)
    return around or (node and node.css_first("form"))


def _controls(document: Document, form: LexborNode) -> list[LexborNode]:
    named = ":is(input, select, textarea, button)[name]:not([disabled], [name=''])"
    # A <form> between <table> and <tr> is parsed as empty, though browsers send what follows it.
    holder = form.parent if form.first_child is None and form.parent else form
    inside = {control.mem_id for control in holder.css(named)}
    return [
        control
        for control in document.tree.css(named)
        if (owner == form.id if (owner := control.attributes.get("form")) else control.mem_id in inside)
    ]


def _name(control: LexborNode) -> str:
    return control.attributes.get("name") or ""


def _kind(control: LexborNode) -> str:
    usual = {"input": "text", "button": "submit"}.get(control.tag or "")
    return (control.attributes.get("type") or usual).lower() if usual else control.tag or ""


def _value(node: LexborNode) -> str:
    if "value" in node.attributes:
        return node.attributes["value"] or ""
    return one_line(node.text()) if node.tag == "option" else "on" if "checked" in node.attributes else ""


def _options(controls: list[LexborNode], name: str) -> list[LexborNode]:
    named = (control for control in controls if _name(control) == name)
    return [node for control in named for node in control.css("option:not([disabled]), [type=radio i]")]


def _choices(options: list[LexborNode], wanted: tuple[str, ...]) -> list[str]:
    """The values to send. A rule may name a menu's options by their labels, or all of them by a star."""
    values = [_value(option) for option in options]
    if options and wanted == ("*",):
        return list(dict.fromkeys(filter(None, values)))
    by_label = {one_line(option.text()): _value(option) for option in options}
    return [value if value in values else by_label.get(value, value) for value in wanted]


def _filled_in(controls: list[LexborNode], given: dict[str, str]) -> Iterator[tuple[str, str]]:
    buttons = [control for control in controls if _kind(control) == "submit"]
    pressed = next((button for button in buttons if _name(button) in given), buttons[0] if buttons else None)
    waiting = dict(given)
    for control in controls:
        name, kind = _name(control), _kind(control)
        if name in given:
            yield from [(name, waiting.pop(name))] if name in waiting else []
        elif kind == "select":
            shown = [] if "multiple" in control.attributes else control.css("option")[:1]
            yield from ((name, _value(option)) for option in control.css("option[selected]") or shown)
        elif kind == "textarea":
            yield name, control.text()
        elif kind in ("checkbox", "radio"):
            yield from [(name, _value(control))] if "checked" in control.attributes else []
        elif kind not in _NEVER_SENT and (kind != "submit" or control is pressed):
            yield name, _value(control)


def _encoding(form: LexborNode, of_page: str) -> str:
    for name in (*(form.attributes.get("accept-charset") or "").replace(",", " ").split(), of_page):
        with suppress(LookupError):
            "".encode(name)
            return "utf-8" if codecs.lookup(name).name.startswith("utf") else name
    return "utf-8"
