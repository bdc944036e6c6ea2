"""HTTP through libcurl, keeping the bytes of each exchange as they were sent and received."""

import errno
import os
import re
import socket
import sys
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from functools import lru_cache, partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

import certifi
import pycurl

from ..archive.http_messages import HttpExchange, HttpHeaders, Request
from ..core.errors import LocalError
from ..core.models.captures import Failure
from ..core.urls import host, hostname, origin
from .http_proxies import ProxyError, ProxyLoginError, proxy_address, proxy_for
from .ssrf import is_public_address, is_public_name

_CONNECT_SECONDS = 20
_BYTES_IN_MEMORY = 1024 * 1024
_FAILURES = {
    pycurl.E_COULDNT_RESOLVE_HOST: Failure.DNS,
    pycurl.E_COULDNT_CONNECT: Failure.CONNECT,
    pycurl.E_OPERATION_TIMEDOUT: Failure.TIMEOUT,
    pycurl.E_SSL_CONNECT_ERROR: Failure.TLS,
    pycurl.E_PEER_FAILED_VERIFICATION: Failure.TLS,
    pycurl.E_PARTIAL_FILE: Failure.DISCONNECT,
    pycurl.E_GOT_NOTHING: Failure.DISCONNECT,
    pycurl.E_RECV_ERROR: Failure.DISCONNECT,
    pycurl.E_SEND_ERROR: Failure.DISCONNECT,
}
_TRUNCATIONS = {None: "length", Failure.TIMEOUT: "time", Failure.DISCONNECT: "disconnect"}
_PROXY_UNREACHABLE = (pycurl.E_COULDNT_RESOLVE_PROXY, pycurl.E_COULDNT_CONNECT, pycurl.E_UNSUPPORTED_PROTOCOL)
_CHECK_THE_PROXY = (
    "Check HTTP_PROXY, HTTPS_PROXY and ALL_PROXY, or else your system's proxy settings, "
    "and run the same command to carry on. `seedloft doctor` says more."
)
_NATIVE_CA: int = pycurl.SSLOPT_NATIVE_CA  # pyright: ignore (newer than the type stubs)
_REVOKE_BEST_EFFORT: int = pycurl.SSLOPT_REVOKE_BEST_EFFORT  # pyright: ignore
# Where Linux distributions keep their certificates. libcurl's wheel knows only its own builder's path.
_SYSTEM_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",  # Debian, Ubuntu, Arch, Alpine
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  # Fedora, Red Hat
    "/etc/ssl/ca-bundle.pem",  # SUSE
    "/etc/ssl/cert.pem",  # the BSDs
)
_PROXY_HEADER = re.compile(rb"\r\n(?i:proxy-)[^\r\n]*")
_PROXY_TARGET = re.compile(rb"\A([A-Z]+) https?://[^/ ]+")
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_ENDS_A_HEADER = re.compile(r"[\r\n\0]")


class CertificatesError(LocalError):
    """The file of trusted certificates cannot be read."""


def certificate_trust(platform: str, override: str | None, bundles: Iterable[str]) -> tuple[str | None, int]:
    """The CA file, if any, and libcurl's SSL options, so that the system's certificate store is trusted.

    `override` is a CA file to trust instead. `bundles` are those of the system's CA files that exist.
    """
    # Schannel fails by default if it cannot learn whether a certificate is revoked, as behind many proxies.
    options = _REVOKE_BEST_EFFORT if platform == "win32" else 0
    if override:
        return override, options
    if platform == "win32":  # given a CA file, Schannel would ignore the system's store
        return None, options | _NATIVE_CA
    if platform == "darwin":  # certifi serves a libcurl that was built without access to the keychain
        return certifi.where(), _NATIVE_CA
    return next(iter(bundles), certifi.where()), options


class Transport:
    def __init__(
        self, *, connections: int, timeout: float, allowed_hosts: Collection[str], scratch: Path
    ) -> None:
        self._multi = pycurl.AsyncCurlMulti()  # pyright: ignore (newer than the type stubs)
        self._multi.setopt(pycurl.M_MAXCONNECTS, connections)
        self._idle: list[pycurl.Curl] = []
        self._timeout = timeout
        self._allowed_hosts = allowed_hosts
        self._scratch = scratch
        self._proxy_for = lru_cache(maxsize=4096)(partial(proxy_for, environment=dict(os.environ)))
        self._ca_file, self._ssl_options = certificate_trust(
            sys.platform, os.environ.get("SSL_CERT_FILE"), filter(os.path.isfile, _SYSTEM_BUNDLES)
        )
        self._working_proxies: set[str] = set()  # a later 407 through one of these comes from the site

    async def close(self) -> None:
        await self._multi.aclose()
        for curl in self._idle:
            curl.close()

    async def address_of(self, url: str) -> str | None:
        """The host's lowest IP address, found without connecting. None behind a proxy, or on another port."""
        if self._proxy_for(f"{origin(url)}/") or host(url) != hostname(url):
            return None
        addresses: list[str] = []

        def note(_purpose: int, address: Any) -> int:
            addresses.append(address.addr[0])
            return pycurl.SOCKET_BAD

        # libcurl's DNS look-up does not block other requests, and is cached for the next one.
        with closing(self._new_handle()) as curl, suppress(pycurl.error):
            curl.setopt(pycurl.URL, f"{origin(url)}/")
            curl.setopt(pycurl.PROXY, "")
            curl.setopt(pycurl.VERBOSE, 0)
            curl.setopt(pycurl.CONNECT_ONLY, 1)
            curl.setopt(pycurl.FRESH_CONNECT, 1)
            curl.setopt(pycurl.OPENSOCKETFUNCTION, note)
            await self._multi.perform(curl)
        return min(addresses, key=lambda address: (":" in address, address), default=None)

    async def send(self, request: Request, *, verify: bool = True) -> HttpExchange:
        """`verify` concerns the host's certificate. That of an https proxy is always verified."""
        if problem := _problem_with(request):
            return HttpExchange(request, failure=Failure.ERROR, detail=problem)
        exchange = HttpExchange(request)
        proxy, name = self._proxy_for(f"{origin(request.url)}/"), hostname(request.url)
        guarded = name not in self._allowed_hosts
        if guarded and not is_public_name(name):
            return _refused_as_private(exchange)
        curl = self._idle.pop() if self._idle else self._new_handle()
        _set_request(curl, request, verify)
        seconds = min(request.timeout or self._timeout, self._timeout)
        curl.setopt(pycurl.TIMEOUT_MS, max(1, int(seconds * 1000)))
        transfer = _Transfer(curl, proxy, request.max_bytes, self._scratch, guarded and not proxy)
        try:
            await self._multi.perform(curl)
        except pycurl.error as error:
            transfer.code, transfer.message = int(error.args[0]), str(error.args[-1])
        self._idle.append(curl)
        if fault := self._local_fault(transfer):
            transfer.body.close()
            raise fault
        return transfer.conclude(exchange)

    def _local_fault(self, transfer: "_Transfer") -> Exception | None:
        """The error for a fault that would stop every request, and so must not be blamed on a URL."""
        code, proxy = transfer.code, transfer.proxy
        if code == pycurl.E_SSL_CACERT_BADFILE:
            return CertificatesError(
                f"No certificates can be read from {self._ca_file or 'the system'}, so no https URL can be "
                "fetched. Set SSL_CERT_FILE to a file of PEM certificates, or unset it to use the system's."
            )
        if transfer.local_error or not proxy:
            return transfer.local_error
        # A SOCKS proxy connects to the host before a request is sent, so the fault may be the host's.
        is_at_proxy = code in _PROXY_UNREACHABLE or (code in _FAILURES and not proxy.startswith("socks"))
        if is_at_proxy and not transfer.sent:
            # libcurl's message quotes a mistyped proxy's password, so only its name for the error is given.
            name: str = pycurl.easy_strerror(code)  # pyright: ignore (newer than the type stubs)
            cause = f"{proxy_address(proxy)}: {name.lower()}"
            return ProxyError(f"The proxy cannot be reached ({cause}). {_CHECK_THE_PROXY}")
        status = transfer.head.status if transfer.head else transfer.curl.getinfo(pycurl.HTTP_CONNECTCODE)
        if status == 407 and proxy not in self._working_proxies:
            return ProxyLoginError(
                f"The proxy wants a user name and password that it knows. {_CHECK_THE_PROXY}"
            )
        if status and status != 407:
            self._working_proxies.add(proxy)
        return None

    def _new_handle(self) -> pycurl.Curl:
        curl = pycurl.Curl()
        for option, value in {
            pycurl.HTTP_VERSION: pycurl.CURL_HTTP_VERSION_1_1,  # HTTP/2 has no standard form in a WARC
            pycurl.HTTP_CONTENT_DECODING: 0,
            pycurl.PATH_AS_IS: 1,
            pycurl.NOSIGNAL: 1,
            pycurl.NOPROXY: "",  # proxy_for has applied NO_PROXY already
            pycurl.VERBOSE: 1,  # the only way to see the request's bytes
            pycurl.SSL_OPTIONS: self._ssl_options,
            pycurl.PROXY_SSL_OPTIONS: self._ssl_options,
            pycurl.CONNECTTIMEOUT: _CONNECT_SECONDS,
        }.items():
            curl.setopt(option, value)
        if self._ca_file:  # as bytes, since pycurl refuses a str that is not ASCII
            curl.setopt(pycurl.CAINFO, os.fsencode(self._ca_file))
            curl.setopt(pycurl.PROXY_CAINFO, os.fsencode(self._ca_file))
        return curl


def _problem_with(request: Request) -> str | None:
    """Why it must not be sent. Headers may come from the web, and a line break would add another."""
    if request.method not in _METHODS:
        return f"the request method {request.method!r} is not supported"
    for name, value in request.headers.items():
        if not _HEADER_NAME.fullmatch(name) or _ENDS_A_HEADER.search(value):
            return f"the request header {name!r} has a line break or another forbidden character"
    return None


def _set_request(curl: pycurl.Curl, request: Request, verify: bool) -> None:
    """Handles are reused, so every option that a request can change is set each time."""
    # libcurl drops a header that is given as "Name:", and sends "Name;" with an empty value.
    lines = [f"{name}: {value}" if value.strip() else f"{name};" for name, value in request.headers.items()]
    curl.setopt(pycurl.URL, request.url)
    curl.setopt(pycurl.HTTPHEADER, [line.encode() for line in lines])
    curl.setopt(*((pycurl.HTTPGET, 1) if request.body is None else (pycurl.POSTFIELDS, request.body)))
    curl.setopt(pycurl.NOBODY, request.method == "HEAD")
    curl.setopt(pycurl.CUSTOMREQUEST, request.method)
    # libcurl reuses a connection or a TLS session only for a request that has the same two options.
    curl.setopt(pycurl.SSL_VERIFYPEER, int(verify))
    curl.setopt(pycurl.SSL_VERIFYHOST, 2 if verify else 0)


class _Spool(SpooledTemporaryFile[bytes]):
    """A response body, held until it is written to the WARC."""

    def close(self) -> None:
        # Closing flushes, which fails on a full disk. The garbage collector would print that error.
        with suppress(OSError):
            super().close()


class _Transfer:
    """Collects what libcurl hands to its callbacks during one transfer."""

    def __init__(
        self, curl: pycurl.Curl, proxy: str | None, room: int | None, scratch: Path, guarded: bool
    ) -> None:
        self.curl, self.proxy = curl, proxy
        self.code, self.message = pycurl.E_OK, ""  # libcurl's error
        self.sent = b""
        self.head: HttpHeaders | None = None
        self.body = _Spool(_BYTES_IN_MEMORY, dir=str(scratch))
        self._too_large = self._refused = False
        self.local_error: Exception | None = None
        self._lines: list[bytes] = []
        self._room = sys.maxsize if room is None else room  # in bytes, for the body
        self._guarded = guarded
        curl.setopt(pycurl.DEBUGFUNCTION, self._on_debug)
        curl.setopt(pycurl.HEADERFUNCTION, self._on_header)
        curl.setopt(pycurl.WRITEFUNCTION, self._on_body)
        curl.setopt(pycurl.OPENSOCKETFUNCTION, self._open_socket)
        curl.setopt(pycurl.PROXY, os.fsencode(proxy or ""))

    def conclude(self, exchange: HttpExchange) -> HttpExchange:
        """Fill in the exchange from what was received."""
        if not self.proxy:
            exchange.ip = self.curl.getinfo(pycurl.PRIMARY_IP) or None
        exchange.tunnel_status = self.curl.getinfo(pycurl.HTTP_CONNECTCODE) or None
        if self.code and not self._too_large:
            exchange.failure, exchange.detail = self._failure(), self.message
        if self.code == pycurl.E_PEER_FAILED_VERIFICATION:
            exchange.certificate_fault = self.message
        if self.head and self.proxy and self.head.status == 407:
            exchange.failure, exchange.detail = Failure.PROXY, "the proxy wants a user name and password"
        elif self.head:
            exchange.sent = _without_proxy_parts(self.sent) if self.proxy else self.sent
            exchange.head, exchange.body = self.head.for_dechunked_body(), self.body
            exchange.truncated = _TRUNCATIONS.get(exchange.failure, "unspecified") if self.code else None
            return exchange
        self.body.close()
        if self._refused and exchange.failure == Failure.CONNECT:
            return _refused_as_private(exchange)
        if not exchange.failure:
            exchange.failure, exchange.detail = Failure.DISCONNECT, "the response ended inside its headers"
        return exchange

    def _failure(self) -> Failure:
        failure = _FAILURES.get(self.code, Failure.ERROR)
        no_tunnel = (
            self.sent.startswith(b"CONNECT ") and self.curl.getinfo(pycurl.HTTP_CONNECTCODE) // 100 != 2
        )
        if self.proxy and (failure == Failure.CONNECT or (no_tunnel and failure != Failure.TIMEOUT)):
            return Failure.PROXY
        return failure

    def _on_debug(self, kind: int, data: bytes) -> None:
        if kind == pycurl.INFOTYPE_HEADER_OUT:
            # Keep the last request. A proxy's CONNECT, or a try on a stale connection, may precede it.
            self.sent = data if self.sent.endswith(b"\r\n\r\n") else self.sent + data

    def _on_header(self, line: bytes) -> None:
        if self.head or self.sent.startswith(b"CONNECT "):  # trailers, or the proxy's own response
            return
        self._lines.append(line)
        if not line.strip():
            head, self._lines = HttpHeaders(b"".join(self._lines)), []
            self.head = head if head.status >= 200 else None

    def _on_body(self, data: bytes) -> int | None:
        self._too_large = len(data) > self._room
        try:
            self._room -= self.body.write(data[: self._room])
        except OSError as error:
            self.local_error = error
        return 0 if self._too_large or self.local_error else None

    def _open_socket(self, _purpose: int, address: Any) -> socket.socket | int:
        if self._guarded and not is_public_address(address.addr[0]):
            self._refused = True
            return pycurl.SOCKET_BAD
        try:
            return socket.socket(address.family, address.socktype, address.protocol)
        except OSError as error:
            if error.errno in (errno.EMFILE, errno.ENFILE):
                self.local_error = LocalError("No more files can be opened. Lower fetch.connections.")
            return pycurl.SOCKET_BAD


def _refused_as_private(exchange: HttpExchange) -> HttpExchange:
    name = hostname(exchange.request.url)
    exchange.failure = Failure.PRIVATE_ADDRESS
    exchange.detail = f"{name} is on a private network; list it in fetch.allow_hosts to fetch it"
    return exchange


def _without_proxy_parts(request: bytes) -> bytes:
    """The request as the host gets it. The proxy's headers may hold its password."""
    if target := _PROXY_TARGET.match(request):
        request = target[1] + b" " + request[target.end() :]
    return _PROXY_HEADER.sub(b"", request)
