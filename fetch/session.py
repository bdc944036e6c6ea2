"""A client that visits sites as a browser's session does: with cookies, and past a faulty certificate."""

from dataclasses import replace
from pathlib import Path

from ..archive.http_messages import HttpExchange, Request
from ..core.privacy.credentials import is_login_form
from ..core.privacy.redaction import redact
from ..core.settings import FetchSettings
from ..core.urls import origin
from .client import Client
from .cookies.jar import CookieJar, cookie_header, is_login, site_of
from .cookies.masking import mask_login, secrets_of

# A page's script may put a key in a header of any name, so only these go over an untrusted connection.
_KEYLESS_HEADERS = (
    *("user-agent", "accept", "referer", "origin", "content-type", "range"),
    *("if-", "sec-", "x-requested-with"),
)


class Session(Client):
    def __init__(self, settings: FetchSettings, scratch: Path, cookies: CookieJar) -> None:
        super().__init__(settings, scratch)
        self.cookies = cookies
        self._certificate_faults: dict[str, str] = {}  # by origin, so that each costs one failed handshake

    async def _send(self, request: Request) -> HttpExchange:
        site, keyless = origin(request.url), None
        if site in self._certificate_faults:
            keyless = without_keys(request)
        if keyless is None:
            exchange = await self._send_with_cookies(request)
            if not (exchange.certificate_fault and (keyless := without_keys(request))):
                return exchange
            self._certificate_faults[site] = exchange.certificate_fault
        exchange = await self._transport.send(keyless, verify=False)
        exchange.certificate_fault = self._certificate_faults[site]
        # Its cookies are not taken, since anyone may have set them.
        mask_login(exchange, secrets_of(self.cookies.login_cookies(request.url), site_of(request.url)))
        return exchange

    async def _send_with_cookies(self, request: Request) -> HttpExchange:
        url = request.url
        if sent := self.cookies.matching(url):
            others = {name: value for name, value in request.headers.items() if name.lower() != "cookie"}
            request = replace(
                request, headers=others | {"Cookie": cookie_header(sent, request.header("Cookie"))}
            )
        login = self.cookies.login_cookies(url)
        exchange = await self._transport.send(request)
        exchange.restricted = any(map(is_login, sent))
        if exchange.head:
            self.cookies.take(url, exchange.head, with_login=exchange.restricted)
        if login:
            mask_login(exchange, secrets_of([*login, *self.cookies.login_cookies(url)], site_of(url)))
        return exchange


def without_keys(request: Request) -> Request | None:
    """The request as it may go over an untrusted connection. None if its URL or body holds a key."""
    if redact(request.url) != request.url or is_login_form((request.body or b"").decode(errors="replace")):
        return None
    headers = {
        name: value
        for name, value in request.headers.items()
        if name.lower().startswith(_KEYLESS_HEADERS) and redact(value) == value
    }
    return replace(request, headers=headers)
