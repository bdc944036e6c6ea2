"""Parsing and resolving URLs as a browser does."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote

import ada_url

if TYPE_CHECKING:
    from tldextract import TLDExtract

_WEB_SCHEMES = ("http://", "https://")
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_PLAIN_IN_QUERY = "!$%&()*+,/:;=?@[\\]^`{|}"
_HAS_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+([/?#]|$))")
_STARTS_WITH_HOST = re.compile(r"(?://)?(?:localhost|[^./@:?#\\]+(?:\.[^./@:?#\\]+)+\.?)(?:[/:?#]|$)", re.I)


def web_url(text: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """The absolute http(s) URL in its normal ASCII form, or None if `text` is not one.

    `encoding` is that of the page in which `text` is written. A browser sends the query in it.
    """
    if not (text.isascii() or encoding.startswith("utf")):
        text = _with_query_in(encoding, text)
    try:
        url = ada_url.join_url(base, text) if base else ada_url.normalize_url(text)
    except ValueError:
        return None
    return url if url.startswith(_WEB_SCHEMES) else None


def _with_query_in(encoding: str, text: str) -> str:
    def encoded(run: re.Match[str]) -> str:
        # A character that the encoding lacks is sent as an escaped character reference.
        lacking = (c if c.encode(encoding, "ignore") else f"%26%23{ord(c)}%3B" for c in run[0])
        return quote("".join(lacking).encode(encoding), safe=_PLAIN_IN_QUERY)

    url, hash_sign, fragment = text.partition("#")
    path, question_mark, query = url.partition("?")
    return path + question_mark + _NOT_ASCII.sub(encoded, query) + hash_sign + fragment


def fetchable(text: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """As `web_url`, less the fragment and any password, neither of which belongs in a request."""
    if (url := web_url(text, base, encoding)) is None:
        return None
    scheme, _, authority, path = url.partition("#")[0].split("/", 3)
    return f"{scheme}//{authority.rpartition('@')[2]}/{path}"


cached_fetchable = lru_cache(maxsize=32768)(fetchable)  # a site repeats its links on every page


def navigable(text: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """As `fetchable`, but with a fragment such as `#/about`, by which a script chooses the page to show."""
    url = web_url(text, base, encoding)
    return url and f"{fetchable(url)}{route_of(url)}"


def route_of(url: str) -> str:
    """The URL's `#/…` or `#!…`, less any place on that page. Empty if it has none."""
    fragment = url.partition("#")[2].partition("#")[0]
    return f"#{fragment}" if fragment.startswith(("/", "!")) and fragment.strip("!/") else ""


def route_as_path(url: str) -> str:
    """The URL that a page with a route would have on an ordinary site, for judging it by its shape."""
    if not (route := route_of(url)):
        return url
    return f"{origin(url)}{path_of(url).rpartition('/')[0]}/{route.lstrip('#!/')}"


def typed_url(text: str) -> str | None:
    """A URL as a person types it, perhaps with no scheme."""
    text = text.strip().strip("<>\"'“”‘’«»")
    if _HAS_SCHEME.match(text):
        return fetchable(text)
    return fetchable(f"https://{text}") if _STARTS_WITH_HOST.match(text) else None


def typed_page(text: str) -> str | None:
    """As `typed_url`, but with the fragment, which on some sites chooses the page."""
    url, fragment = typed_url(text), text.strip().partition("#")[2]
    return web_url(f"{url}#{fragment}") if url and fragment else url


def origin(url: str) -> str:
    """Scheme, host and port of a URL in normal form."""
    return url[: url.index("/", 8)]


def on_origin(url: str, other: str) -> str:
    """The path and query of `url` on the scheme and host of `other`."""
    return origin(other) + url[len(origin(url)) :]


def host(url: str) -> str:
    """Host and port of a URL in normal form."""
    return url.split("/", 3)[2].rpartition("@")[2]


def hostname(url: str) -> str:
    name = host(url)
    return name[1 : name.index("]")] if name.startswith("[") else name.partition(":")[0]


def bare_host(url: str) -> str:
    return host(url).removeprefix("www.")


def path_of(url: str) -> str:
    """The path of a URL in normal form, without query or fragment."""
    return url[url.index("/", 8) :].partition("#")[0].partition("?")[0]


@lru_cache(maxsize=4096)
def registered_domain(name: str) -> str:
    """`news.example.co.uk` gives `example.co.uk`; each blog on a shared platform is its own domain."""
    name = name.removesuffix(".")
    parts = _suffix_list()(name)
    if parts.suffix or parts.ipv4 or parts.ipv6:
        return parts.top_domain_under_public_suffix or name
    return ".".join(name.split(".")[-2:])


def shared_domain(name: str) -> str:
    """As `registered_domain`, but all the blogs of a platform give the platform's own."""
    parts = _suffix_list()(name.removesuffix("."), include_psl_private_domains=False)
    if not (parts.suffix and parts.domain):
        return registered_domain(name)
    # blogspot.fr is Blogger too, though the list has only blogspot.com.
    is_platform = _suffix_list()(f"any.{parts.domain}.com").is_private
    return f"{parts.domain}.com" if is_platform else parts.top_domain_under_public_suffix


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    # Use the bundled suffix list. By default tldextract downloads one.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
