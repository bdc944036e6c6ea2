"""A page's DOM as HTML, with the routes that its scripts make written as links. No I/O."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

_URL = "\x01"  # where a part takes its route


@dataclass(frozen=True, slots=True)
class Snapshot:
    # A part is HTML, or a clickable element's key with the HTML to write if it has a route and if not.
    parts: Sequence[str | Sequence[str]]
    ending: str  # from the end of the body
    text: str
    links: Sequence[str]


def as_html(snapshot: Snapshot, routes: Mapping[str, str], links: Mapping[str, str]) -> bytes:
    """`routes` are URLs by key. Those of `links`, labels by URL, that the page lacks go at its end."""
    written, shown = ["<!DOCTYPE html>\n"], set(snapshot.links)
    for part in snapshot.parts:
        if isinstance(part, str):
            written.append(part)
        elif route := routes.get(part[0]):
            written.append(part[1].replace(_URL, escape(route)))
            shown.add(route)
        else:
            written.append(part[2])
    others = [
        f'<a href="{escape(url)}">{escape(label)}</a>' for url, label in links.items() if url not in shown
    ]
    if others:
        written += ["<nav hidden>", "\n".join(others), "</nav>"]
    return "".join([*written, snapshot.ending]).encode(errors="replace")
