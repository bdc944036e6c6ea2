"""What a script needs: modules, by the page's import maps; workers; and files beside it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import orjson

from ...core.urls import fetchable
from ..html.document import Document
from .found import Found
from .script_urls import Use, script_urls

Specifiers = dict[str, str]  # the URL of each specifier, or of each prefix that ends in a slash

_URL_LIKE = ("/", "./", "../", "http://", "https://")


class ImportMap:
    """A page's import maps, merged. As in the HTML standard, the first to name a specifier wins."""

    def __init__(self, page: Document | None) -> None:
        self._scopes: dict[str, Specifiers] = {}  # by prefix of the importing script's URL
        for node in page.tree.css("script[type=importmap i]") if page else ():
            base, written = page.base if page else "", json_object(node.text())
            self._add("", written.get("imports"), base)
            scopes = written.get("scopes")
            for scope, specifiers in scopes.items() if isinstance(scopes, dict) else ():
                if prefix := fetchable(scope, base):
                    self._add(prefix, specifiers, base)

    def _add(self, scope: str, written: Any, base: str) -> None:
        specifiers = self._scopes.setdefault(scope, {})
        for name, target in written.items() if isinstance(written, dict) else ():
            if isinstance(target, str) and (url := fetchable(target, base)):
                specifiers.setdefault(_as_url(name, base) or name, url)

    def resolve(self, specifier: str, script: str) -> str | None:
        url = _as_url(specifier, script)
        name = url or specifier
        for scope in (*_matching(script, self._scopes), ""):
            specifiers = self._scopes.get(scope, {})
            for key in _matching(name, specifiers)[:1]:
                return fetchable(specifiers[key] + name[len(key) :])
        return url


def _matching(name: str, keys: Iterable[str]) -> list[str]:
    """The most specific first."""
    found = (key for key in keys if key == name or (key.endswith("/") and name.startswith(key)))
    return sorted(found, reverse=True)


def _as_url(specifier: str, base: str) -> str | None:
    return fetchable(specifier, base) if specifier.startswith(_URL_LIKE) else None


def json_object(text: str | bytes) -> dict[str, Any]:
    """Empty if the text is anything else."""
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError:
        return {}
    return value if isinstance(value, dict) else {}


def found_in_script(url: str, code: str, page: Document | None) -> Found:
    found, written = Found(url), list(script_urls(code))
    _add(found, written, page)
    found.depends_on_page = any(use != Use.BY_SCRIPT for use, _ in written)
    return found


def add_inline_script(found: Found, code: str, page: Document) -> None:
    if written := _inline_urls(code):
        _add(found, written, page)


@lru_cache(maxsize=64)  # a theme puts the same scripts in every page
def _inline_urls(code: str) -> tuple[tuple[Use, str], ...]:
    return tuple(script_urls(code))


def _add(found: Found, written: Iterable[tuple[Use, str]], page: Document | None) -> None:
    imports = ImportMap(page)
    for use, text in written:
        if use == Use.IMPORT:
            url = imports.resolve(text, found.base)
        elif use == Use.BY_PAGE:
            url = page.resolve(text) if page and text else None
        else:
            url = text
        found.add([url or ""])
