"""Redaction of URLs in text: their passwords, their access tokens, and those that are withheld."""

import re
from collections.abc import Callable, Container
from itertools import islice
from operator import methodcaller
from typing import Any, TypeVar
from urllib.parse import unquote

from ..urls import web_url
from .credentials import logins_in, without_logins, without_tokens

T = TypeVar("T")

WITHHELD_URL = "[withheld]"

_HOST = r"(?:[\w-]{1,63}+\.){1,10}[^\W\d_][\w-]{1,62}+(?::\d{1,5})?"
# The next character of a URL. It stops before another URL, as code and Chinese put no space between them.
_REST = r"""(?![^\w\s/=?#%:\\]{1,4}+https?:)(?:\[[^\s\[\]]{0,200}\]|[^\s<>"“”\]])"""
_URL = re.compile(
    rf"(?:https?:(?:\\?/){{2}}(?:{_REST})+|https?%3A%2F%2F[\w.%~-]+"
    rf"|(?<![\w@./%:-])//{_HOST}/(?:{_REST})*|(?<![\w@./%-]){_HOST}(?:[/?](?:{_REST})*)?)(?<![.,;:!?)'…\\])",
    re.I,
)
_SCHEME = re.compile(r"https?:", re.I)
_SURE_END = re.compile(r"[^\w\x00-\x7f]|`")
_POSSIBLE_END = re.compile(r"[)'|,*]")
_START_OF_WORDS = re.compile(r"%20|%0A|(?<=[\x00-\x7f])[^\x00-\x7f]", re.I)
_MOST_ENDS = 8
_AFTER_HOST = re.compile(r"^((?>(?:https?://)?)[^/?#]*+)[/?#].+", re.I)
# An account's name, as written in a search query.
_ACCOUNT = re.compile(r"(?<![\w/])(@|from:|author[:_]|/?u/|did:)[\w.@:-]{0,300}\w", re.I)


def redact(value: T, withheld: Container[str] = (), mask: str = WITHHELD_URL) -> T:
    """Text, or every text in nested rows, as it may be logged or given to readers."""

    def redacted(text: str) -> str:
        # Mask tokens last, since a token may be part of the URL by which a page is withheld.
        return without_tokens(without_withheld(without_logins(text), withheld, mask))

    return _each_text(value, redacted)


def without_passwords(value: T) -> T:
    """Text, or every text in nested rows, as it may be stored. Seedloft never fetches with a password."""
    logins: set[str] = set()

    def noting(text: str) -> str:
        logins.update(logins_in(text))
        return without_logins(text)

    value = _each_text(value, noting)
    for login in logins:  # a link's text often repeats its URL without the scheme
        value = _each_text(value, methodcaller("replace", login, ""))
    return value


def without_withheld(text: str, withheld: Container[str], mask: str = WITHHELD_URL) -> str:
    return _URL.sub(lambda found: _masked(found, withheld, mask), text) if withheld else text


def sites_only(text: str) -> str:
    """With each URL cut after its host, and no account's name. For logs that can never be edited."""
    return _ACCOUNT.sub(r"\1…", _URL.sub(lambda url: _AFTER_HOST.sub(r"\1/…", url[0]), text))


def has_url(text: str) -> bool:
    return _URL.search(text) is not None


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {_each_text(name, change): _each_text(item, change) for name, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    if isinstance(value, tuple):
        return tuple(_each_text(item, change) for item in value)
    return value


def _masked(found: re.Match[str], withheld: Container[str], mask: str) -> str:
    """Mask a withheld URL. With no space after it, its end is unclear, so each possible end is tried."""
    written, before = found[0], found.string[found.start() - 1 : found.start()]
    if before == "'" and "'" in written:  # a string in a script, with more code after it
        url, quote, rest = written.partition("'")
        return without_withheld(url, withheld, mask) + quote + rest
    sure, possible, words = (
        [end.start() for end in islice(ends.finditer(written), _MOST_ENDS)]
        for ends in (_SURE_END, _POSSIBLE_END, _START_OF_WORDS)
    )
    # Trailing words are part of the URL if it is in an attribute, or if a path segment follows them.
    possible += [end for end in words if before != '"' and "/" not in written[end:]]
    for end in (*sure, len(written), *possible):
        url = _spelled_out(written[:end])
        # _URL leaves out a closing bracket, which may belong to the URL.
        if any(each in withheld for each in filter(None, map(web_url, (url, f"{url})")))):
            return mask + written[end:]
    return written


def _spelled_out(written: str) -> str:
    url = unquote(written) if "%3a%2f%2f" in written[:14].lower() else written.replace("\\/", "/")
    return url if _SCHEME.match(url) else f"https://{url.removeprefix('//')}"
