"""URLs that show another URL's page: copies in archives and caches, readers, translators and exit pages.

A wrapper keeps a page key of its own, since its copy may outlive the original.
"""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote

from . import hostname, origin, web_url
from .canonicalization import unwrap


@dataclass(frozen=True, slots=True)
class Wrapper:
    original: str
    is_copy: bool  # it keeps the page as it once was, and does not ask the original for it


_ARCHIVE_TODAY = r"archive\.(?:is|today|ph|fo|li|md|vn|ec)"
_ARCHIVE_HOST = re.compile(
    rf"(?:www\.)?(?:{_ARCHIVE_TODAY}|(?:web|wayback)\.archive\.org|megalodon\.jp|perma\.cc|webcitation\.org"
    r"|ghostarchive\.org|freezepage\.com)"
)
_READER_HOST = re.compile(
    r"(?:www\.)?(?:outline\.com|12ft\.io|1ft\.io|r\.jina\.ai|removepaywalls?\.com|smry\.ai|txtify\.it"
    r"|printfriendly\.com|donotlink\.(?:com|it)|unvis\.it)"
)
_SCHEME = r"https?(?::/{1,2}|%3a%2f%2f)"
_HOST = (
    r"(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}(?:[/:]|(?<=\.com|\.org|\.net|\.gov|\.edu)$)"  # not a file's name
)
_DATE = r"(?:(?:19|20)\d\d[\d.-]{0,16}(?:[a-z]{2}_)?|newest|oldest|latest)"
# The form that Wayback, pywb and archive.today share. With no scheme, only a whole timestamp proves it.
_DATED = re.compile(
    rf"(?:/[\w.+-]{{1,40}}){{0,3}}?/(?:{_DATE}/(?={_SCHEME})|\d{{14}}(?:[a-z]{{2}}_)?/(?={_HOST}))", re.I
)
_IN_ARCHIVE = re.compile(rf"(?:/web)?(?:/{_DATE}|/\d|/save|/o/\w{{1,9}})?/(?={_SCHEME}|{_HOST})", re.I)
_IN_READER = re.compile(rf"/(?={_HOST})", re.I)
_PREFIXED = re.compile(rf"/(?={_SCHEME})", re.I)
_STARTS_WITH_SCHEME = re.compile(_SCHEME, re.I)

_GOOGLE = r"google\.(?:com|[a-z]{2}|com?\.[a-z]{2})"
_CACHE = re.compile(rf"(?:webcache\.googleusercontent\.com|(?:www\.)?{_GOOGLE})/search")
_CACHED = re.compile(r"cache:(?:[\w-]{12}:)?(\S+)")
_BY_PARAMETER = re.compile(
    rf"(?:(?:www|translate)\.)?(?:{_GOOGLE}|googleusercontent\.com)/(?:translate(?:_[cp])?|website)"
    rf"|news\.{_GOOGLE}/news/url|(?:www\.)?(?:microsofttranslator|translatetheweb)\.com/(?:bv\.aspx)?"
    r"|translate\.yandex\.(?:com|ru)/translate|docs\.google\.com/(?:viewer|gview|viewerng/viewer)"
    r"|(?:www\.)?(?:instapaper\.com/(?:text|m)|getpocket\.com/redirect)|disq\.us/url|exit\.sc/"
)
_TARGET_NAMES = ("url", "u", "q", "a")
_TRANSLATED_HOST = ".translate.goog"
_CARRIED = re.compile(rf"[/=?]({_SCHEME})", re.I)
_MOST_LAYERS = 4


def wrapper_of(url: str) -> Wrapper | None:
    """What a URL in normal form wraps, if its shape leaves no doubt."""
    found = None
    for _ in range(_MOST_LAYERS):
        if not (inner := _layer(url)):
            break
        url = unwrap(inner.original)
        found = Wrapper(url, inner.is_copy or bool(found and found.is_copy))
    return found


def is_archive(url: str) -> bool:
    """Whether it is on a service that keeps copies of pages, under short links too."""
    return _ARCHIVE_HOST.fullmatch(hostname(url)) is not None


def carried_url(url: str) -> str | None:
    """A URL inside this one. It may be what the page shows, or only where the reader came from."""
    if not (match := _CARRIED.search(url, len(origin(url)))):
        return None
    rest = url[match.start(1) :]
    return _typed(rest.partition("&")[0] if match[0][0] == "=" else rest)


def _layer(url: str) -> Wrapper | None:
    name, rest = hostname(url), url[len(origin(url)) :]
    is_archived, is_reader = is_archive(url), _READER_HOST.fullmatch(name)
    if match := _DATED.match(rest) or (is_archived and _IN_ARCHIVE.match(rest)):
        return _wrapper(rest[match.end() :], is_copy=True)
    if match := _PREFIXED.match(rest) or (is_reader and _IN_READER.match(rest)):
        return _wrapper(rest[match.end() :])
    path, _, query = rest.partition("#")[0].partition("?")
    if name.endswith(_TRANSLATED_HOST):
        return _translated(name, path, query)
    if query and _CACHE.fullmatch(name + path):
        cached = _CACHED.match(dict(parse_qsl(query)).get("q", ""))
        return cached and _wrapper(cached[1], is_copy=True)
    if query and (is_archived or is_reader or _BY_PARAMETER.fullmatch(name + path)):
        values = dict(parse_qsl(query))
        target = next((values[each] for each in _TARGET_NAMES if "." in values.get(each, "")), None)
        return _wrapper(target) if target else None
    return None


def _translated(name: str, path: str, query: str) -> Wrapper | None:
    """Google's translator writes the host's dots as hyphens, and doubles its hyphens."""
    parts = name.removesuffix(_TRANSLATED_HOST).split("--")
    host = "-".join(part.replace("-", ".") for part in parts)
    kept = "&".join(pair for pair in query.split("&") if not pair.startswith("_x_tr_"))
    scheme = "http" if "_x_tr_sch=http" in query.split("&") else "https"
    return _wrapper(f"{scheme}://{host}{path}{'?' if kept else ''}{kept}")


def _wrapper(written: str, *, is_copy: bool = False) -> Wrapper | None:
    url = _typed(written)
    return Wrapper(url, is_copy) if url and "." in hostname(url) and "*" not in url else None


def _typed(written: str) -> str | None:
    if not (scheme := _STARTS_WITH_SCHEME.match(written)):
        return web_url(f"http://{written}")
    return web_url(unquote(written) if "%" in scheme[0] else written)
