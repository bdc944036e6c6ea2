"""Redaction of URLs in text: their passwords, their access tokens, and those that are withheld."""

import re
from collections.abc import Callable, Container, Iterator
from hashlib import sha256
from itertools import islice
from operator import methodcaller
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from .urls import web_url

T = TypeVar("T")

REDACTED = "REDACTED"  # in place of a token, so that the URL is still one
WITHHELD_URL = "[withheld]"

_PASSWORD = re.compile(
    r"""(//)(?<=[:="'(]//)(?P<login>(?:[^\s/?#:<>"\[]*+:(?!\d++[),;\]])[^\s/?#<>"]*@"""
    # People paste passwords with / ? or # in them. What follows the colon is then no port.
    r"""|[\w.@%+~-]++:(?!\d*+[/?#),;\]])[^\s@<>"]{1,200}+@))(?=[\w\[%])"""
)
_ESCAPED_PASSWORD = re.compile(
    r"(%2F%2F)(?>(?:(?!%2F|%3[AF])[\w.%+~-])*)%3A(?:(?!%2F|%3F)[\w.%+~!*-])*%40", re.I
)
# With no scheme, only the path tells it from "email:ann@example.org".
_TYPED_PASSWORD = re.compile(r"""(?<![^\s“"'(])(?!mailto:)[\w.-]++:[^\s/@]{1,200}+@(?=[\w.-]++(?::\d+)?/)""")
# Code hosts and feed services take a token as the user's name.
_USER = re.compile(r"(https?://)[\w%+~-]++@(?=[\w\[])", re.I)

_PARAMETER = re.compile(r"""(?<=[?&;#])([\w.%\[\]-]{1,64}+)=([^\s?&;#<>"'“”\\()\[\]]+)(?<![.,:!…])(?!:?//)""")
_TOKEN_NAME = re.compile(
    r"(?!.*(?:page|next|prev|continuation|pagination|cursor|resumption)).*token"
    r"|.*(?:secret|password|passwd|signature|credentials?|sess(?:ion)?id|accesskeyid|jwt)"
    r"|.*(?:api|app|access|auth|secret|private|session|subscription|license|consumer|feed|resource)key"
    r"|sig|auth|authorization|bearer|pwd|passcode|hmac|rlkey|tokenid|(?:auth|access|unlockedarticle)code"
    r"|aspsessionid[a-z]*|oauthverifier|samlresponse"
)
# As often, these name an article, a sitting of parliament or a country.
_AMBIGUOUS_NAME = re.compile(r"key|code|sid|session|ticket|pass|pw|appid|otp")
_SHORTEST_RANDOM = 16

_HOST = r"(?<![\w@./%-])(?:[\w-]{1,63}+\.){1,10}[^\W\d_][\w-]{1,62}+(?::\d{1,5})?"
_REST = r"""(?:\[[^\s\[\]]{0,200}\]|[^\s<>"“”\]])"""
_URL = re.compile(rf"(?:https?://{_REST}+|{_HOST}(?:[/?]{_REST}*)?)(?<![.,;:!?)'…])", re.I)
_SCHEME = re.compile(r"https?://", re.I)
_MOST_NESTED = 8
_AFTER_HOST = re.compile(r"^((?>(?:https?://)?)[^/?#]*+)[/?#].+", re.I)
# As a search names one.
_ACCOUNT = re.compile(r"(?<![\w/])(@|from:|author[:_]|/?u/|did:)[\w.@:-]{0,300}\w", re.I)


def redact(value: T, withheld: Container[str] = (), mask: str = WITHHELD_URL) -> T:
    """Text, or every text in nested rows, as it may be logged or given to readers."""

    def redacted(text: str) -> str:
        text = _without_passwords(text)
        if withheld:  # before the tokens go, which may be part of what names a page
            text = replace_urls(text, lambda url: mask if _names_any(url, withheld) else url)
        return _without_tokens(text)

    return _each_text(value, redacted)


def without_passwords(value: T) -> T:
    """Text, or every text in nested rows, as it may be stored. Seedloft never fetches with a password."""
    logins: set[str] = set()

    def noting(text: str) -> str:
        logins.update(found["login"] for found in _PASSWORD.finditer(text))
        return _without_passwords(text)

    value = _each_text(value, noting)
    for login in logins:  # a link's words often repeat its URL, less the scheme
        value = _each_text(value, methodcaller("replace", login, ""))
    return value


def sites_only(text: str) -> str:
    """With each URL cut after its host, and no account's name. For logs that can never be edited."""
    return _ACCOUNT.sub(r"\1…", replace_urls(text, lambda url: _AFTER_HOST.sub(r"\1/…", url)))


def has_url(text: str) -> bool:
    return _URL.search(text) is not None


def replace_urls(text: str, replacement: Callable[[str], str]) -> str:
    """Each URL is given as it is written, which may be without a scheme."""
    return _URL.sub(lambda found: replacement(found[0]), text)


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


def _without_passwords(text: str) -> str:
    if "@" in text:
        text = _PASSWORD.sub(r"\1", text)
    return _ESCAPED_PASSWORD.sub(r"\1", text) if "%40" in text else text


def _without_tokens(text: str, depth: int = 0) -> str:
    def parameter(found: re.Match[str]) -> str:
        name, value = found.groups()
        if _is_token(name, value):
            return f"{name}={_mask_of(value)}"
        inner = unquote(value)  # it may be a URL itself
        masked = _without_tokens(inner, depth + 1) if inner != value and depth < _MOST_NESTED else inner
        return found[0] if masked == inner else f"{name}={quote(masked, safe='')}"

    if "@" in text:
        text = _TYPED_PASSWORD.sub("", _USER.sub(r"\1", text))
    return _PARAMETER.sub(parameter, text) if "=" in text else text


def _is_token(name: str, value: str) -> bool:
    name = re.sub(r"[\W_]", "", unquote(name).lower())
    return bool(_TOKEN_NAME.fullmatch(name) or (_AMBIGUOUS_NAME.fullmatch(name) and _looks_random(value)))


def _mask_of(token: str) -> str:
    """A little of its hash keeps two URLs apart, unless that would let someone guess the token."""
    if token.startswith(REDACTED):
        return token
    return f"{REDACTED}-{sha256(ascii(token).encode()).hexdigest()[:6]}" if _looks_random(token) else REDACTED


def _looks_random(value: str) -> bool:
    """Long, and not made of words and numbers."""
    parts = re.findall(r"[^\W_]+", unquote(value))
    return len(value) >= _SHORTEST_RANDOM and not all(part.isalpha() or part.isdigit() for part in parts)


def _names_any(written: str, urls: Container[str]) -> bool:
    return any(url in urls for url in filter(None, map(web_url, _readings(written))))


def _readings(written: str) -> Iterator[str]:
    """The URL itself, and any that it carries, as a share button's or a web archive's does."""
    whole = written if _SCHEME.match(written) else f"https://{written}"
    yield whole
    yield f"{whole})"  # its own last bracket, which was taken for the sentence's
    yield re.split(r"[)'|,*]", whole, maxsplit=1)[0]  # Markdown or punctuation, with no space after it
    plain = unquote(whole)
    for inner in islice(_SCHEME.finditer(plain, 1), _MOST_NESTED):
        yield plain[inner.start() :]
        yield plain[inner.start() :].partition("&")[0]
