"""The cookies of one run. They are held in memory only, and http.cookiejar parses them."""

from collections.abc import Iterable, Mapping
from email.message import Message
from http import cookiejar
from http.cookiejar import Cookie
from io import BytesIO
from typing import Any, NamedTuple
from urllib.request import Request
from urllib.response import addinfourl

from ...archive.http_messages import HttpHeaders
from ...core.urls import hostname, path_of, registered_domain

_LOGIN = "seedloft login; "  # marks a cookie. No server can set an attribute with a semicolon in its name
_MOST_SITES = 5000
_LONGEST_COOKIE = 4096
_BYTES_A_SITE = 6000  # some sites set a new cookie on every page, and most refuse headers of over 8 kB


class Key(NamedTuple):
    site: str  # the registered domain
    domain: str
    path: str
    name: str


Changes = Mapping[Key, Cookie | None]  # None deletes


class CookieJar:
    """Each registered domain has its own cookies, so none can be set for a public suffix.

    A login cookie is one from the curator's file, or one that a site set in answer to a login cookie.
    """

    def __init__(self) -> None:
        self._sites: dict[str, dict[Key, Cookie]] = {}  # both in the order in which they were last set
        self._from_file: dict[str, list[Cookie]] = {}

    def log_in(self, site: str, cookies: Iterable[Cookie]) -> None:
        self._from_file[site] = [_as_login(cookie) for cookie in cookies]
        self.apply({_key(site, cookie): cookie for cookie in self._from_file[site]})

    def matching(self, url: str) -> list[Cookie]:
        """The cookies to send, longest path first."""
        if not (self._sites and (held := self._sites.get(site_of(url)))):
            return []
        host, path, is_secure = hostname(url), path_of(url), url.startswith("https:")
        sent = (
            cookie
            for cookie in held.values()
            if _covers(cookie, host, path) and (is_secure or not cookie.secure) and not cookie.is_expired()
        )
        return sorted(sent, key=lambda cookie: -len(cookie.path))

    def logs_in(self, url: str) -> bool:
        """Whether a request for this URL carries the login."""
        return bool(self._from_file) and any(map(is_login, self.matching(url)))

    def login_cookies(self, url: str) -> list[Cookie]:
        """All those of the URL's site, as they are and as the file had them."""
        if not (self._from_file and (from_file := self._from_file.get(site := site_of(url)))):
            return []
        return [*from_file, *filter(is_login, self._sites[site].values())]

    def take(self, url: str, head: HttpHeaders, *, with_login: bool) -> None:
        """Obey a response's Set-Cookie headers."""
        lines = [line for line in head.every("Set-Cookie") if len(line) <= _LONGEST_COOKIE]
        if not lines:
            return
        held = self._sites.get(site := site_of(url), {})
        after = {_key(site, cookie): cookie for cookie in _after(held.values(), url, lines)}
        changes = _changes(held, after)
        if with_login:
            self.apply({key: cookie and _as_login(cookie) for key, cookie in changes.items()})
        else:  # a guest's session, begun where the login is not sent, must not displace it
            kept = {key.name for key, cookie in held.items() if is_login(cookie)}
            self.apply({key: cookie for key, cookie in changes.items() if key.name not in kept})

    def snapshot(self) -> dict[Key, Cookie]:
        return {key: cookie for held in self._sites.values() for key, cookie in held.items()}

    def changes_since(self, snapshot: Mapping[Key, Cookie]) -> Changes:
        """What a worker's copy of the jar hands back, for the run's later jobs."""
        return _changes(snapshot, self.snapshot())

    def apply(self, changes: Changes) -> None:
        for key, cookie in changes.items():
            held = self._sites[key.site] = self._sites.pop(key.site, {})
            held.pop(key, None)
            if cookie:
                held[key] = cookie
                self._drop_oldest(key.site)
        while len(self._sites) > _MOST_SITES + len(self._from_file):
            del self._sites[next(site for site in self._sites if site not in self._from_file)]

    def _drop_oldest(self, site: str) -> None:
        """The file's cookies stay, and so do those that a server hides from scripts during a login."""
        held, from_file = self._sites[site], {cookie.name for cookie in self._from_file.get(site, ())}
        sizes = {
            key: len(f"{key.name}={cookie.value}; ")
            for key, cookie in held.items()
            if key.name not in from_file and not (is_login(cookie) and is_http_only(cookie))
        }
        excess = sum(sizes.values()) - _BYTES_A_SITE
        for key in sizes:
            if excess <= 0:
                break
            excess -= sizes[key]
            del held[key]


def site_of(url: str) -> str:
    return registered_domain(hostname(url))


def is_login(cookie: Cookie) -> bool:
    return cookie.has_nonstandard_attr(_LOGIN)


def is_http_only(cookie: Cookie) -> bool:
    return any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "Httponly", "HTTPOnly")))


def cookie_header(cookies: Iterable[Cookie], given: str | None = None) -> str:
    """`given` is the caller's own header, whose cookies are sent unless the jar has one of that name."""
    pairs = [cookie.name if cookie.value is None else f"{cookie.name}={cookie.value}" for cookie in cookies]
    names = {pair.partition("=")[0] for pair in pairs}
    others = filter(None, map(str.strip, (given or "").split(";")))
    return "; ".join([*pairs, *(pair for pair in others if pair.partition("=")[0] not in names)])


def _covers(cookie: Cookie, host: str, path: str) -> bool:
    """RFC 6265's matching. http.cookiejar gives only a finished header, and not which cookies are in it."""
    if cookie.domain_specified:
        is_its_host = f".{host}".endswith(cookie.domain)
    else:  # http.cookiejar adds .local to a name with no dot
        is_its_host = cookie.domain in (host, f"{host}.local")
    return is_its_host and (path == cookie.path or path.startswith(f"{cookie.path.removesuffix('/')}/"))


def _after(held: Iterable[Cookie], url: str, lines: Iterable[bytes]) -> Iterable[Cookie]:
    jar, headers = cookiejar.CookieJar(), Message()
    for cookie in held:
        jar.set_cookie(cookie)
    for line in lines:
        if (text := line.decode(errors="replace")).isprintable():
            headers["Set-Cookie"] = text
    response: Any = addinfourl(BytesIO(), headers, url)
    jar.extract_cookies(response, Request(url))
    return jar


def _changes(before: Mapping[Key, Cookie], after: Mapping[Key, Cookie]) -> Changes:
    return {key: after.get(key) for key in {**before, **after} if after.get(key) is not before.get(key)}


def _key(site: str, cookie: Cookie) -> Key:
    return Key(site, cookie.domain, cookie.path, cookie.name)


def _as_login(cookie: Cookie) -> Cookie:
    cookie.set_nonstandard_attr(_LOGIN, "")
    return cookie
