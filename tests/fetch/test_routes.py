"""The SSRF guard, HTTP proxies and certificates."""

import socket
import urllib.request

import certifi
import pytest
from pycurl import SSLOPT_NATIVE_CA, SSLOPT_REVOKE_BEST_EFFORT

from seedloft.core.errors import LocalError
from seedloft.fetch.http_proxies import proxy_for
from seedloft.fetch.ssrf import is_public_name
from seedloft.fetch.transport import certificate_trust
from support.collections import records, sql
from support.server import redirect


@pytest.mark.parametrize(
    "name",
    [
        *("127.0.0.1", "10.1.2.3", "192.168.0.9", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
        *("localhost", "localhost.", "app.localhost", "printer.local", "intranet"),
    ],
)
def test_private_names(name):
    assert not is_public_name(name)


@pytest.mark.parametrize("name", ["example.org", "93.184.216.34", "2606:2800:220:1::1"])
def test_public_names(name):
    assert is_public_name(name)


def test_loopback_is_refused_unless_allowed(site, fetch):
    assert fetch(f"{site.origin}/a", allow_hosts=[]).failure == "private-address"
    assert not site.hits


def test_the_guard_judges_the_address_that_a_name_resolves_to(site, fetch, monkeypatch):
    monkeypatch.setattr("seedloft.fetch.transport.is_public_name", lambda name: True)
    assert fetch(f"http://localhost:{site.server_port}/a", allow_hosts=[]).failure == "private-address"
    assert not site.hits


def test_the_guard_holds_on_redirects_behind_a_proxy(web, fetch):
    web.pages["http://news.example/a"] = redirect(f"{web.origin}/inside")
    assert fetch("http://news.example/a", allow_hosts=[]).failure == "private-address"
    assert not [target for target in web.asked if "news.example" not in target]


@pytest.mark.parametrize(
    ("environment", "proxy"),
    [
        ({"HTTP_PROXY": "p"}, "p"),
        ({"http_proxy": "p", "HTTP_PROXY": "q"}, "p"),
        ({"HTTPS_PROXY": "p"}, None),
        ({"HTTP_PROXY": "p", "NO_PROXY": "other.example, .town.example"}, None),
        ({"HTTP_PROXY": "p", "no_proxy": "own.example,10.0.0.0/8"}, "p"),
        ({"HTTP_PROXY": "p", "no_proxy": "*"}, None),
        ({"ALL_PROXY": "p"}, "p"),
        ({}, "the system's"),
        ({"NO_PROXY": "localhost"}, "the system's"),
        ({"NO_PROXY": "town.example"}, None),
    ],
)
def test_proxy_choice(environment, proxy):
    assert proxy_for("http://www.town.example/", environment, lambda url: "the system's") == proxy


@pytest.mark.parametrize(("platform", "source"), [("win32", "registry"), ("darwin", "macosx_sysconf")])
def test_the_systems_proxy_settings_have_their_own_exceptions(monkeypatch, platform, source):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        patch.setattr(urllib.request, f"getproxies_{source}", lambda: {"https": "p"}, raising=False)
        patch.setattr(urllib.request, f"proxy_bypass_{source}", "b.example".__eq__, raising=False)
        chosen = [
            proxy_for(url, {}) for url in ("https://a.example/", "https://b.example/", "http://a.example/")
        ]
    assert chosen == ["p", None, None]


@pytest.mark.parametrize(
    ("platform", "override", "bundles", "trust"),
    [
        ("linux", None, ["system.pem"], ("system.pem", 0)),
        ("linux", "", [], (certifi.where(), 0)),
        ("linux", "own.pem", ["system.pem"], ("own.pem", 0)),
        ("darwin", None, ["system.pem"], (certifi.where(), SSLOPT_NATIVE_CA)),
        ("darwin", "own.pem", [], ("own.pem", 0)),
        ("win32", None, [], (None, SSLOPT_NATIVE_CA | SSLOPT_REVOKE_BEST_EFFORT)),
        ("win32", "own.pem", [], ("own.pem", SSLOPT_REVOKE_BEST_EFFORT)),
    ],
)
def test_the_systems_certificates_are_trusted_unless_a_file_is_named(platform, override, bundles, trust):
    assert certificate_trust(platform, override, bundles) == trust


def test_nothing_said_to_the_proxy_is_archived(web, fetch, collection, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", web.origin.replace("//", "//curator:secret@"))
    fetch("http://news.example/a")
    assert "Proxy-Authorization" in web.hits[-1].headers
    sent = records(collection)[-1][1]
    assert sent.startswith(b"GET /a HTTP/1.1\r\nHost: news.example\r\n")
    assert b"Proxy-" not in sent


def test_a_dead_proxy_is_not_a_dead_link(fetch, collection, monkeypatch):
    monkeypatch.setattr("seedloft.fetch.client._PROXY_RETRY_PAUSE", 0)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(LocalError, match="The proxy cannot be reached"):
            fetch("http://news.example/a")
    assert not sql(collection, "FROM fetch_failures")


def test_https_through_a_tunnel_with_the_institutions_certificates(
    secure_web, fetch, collection, monkeypatch
):
    secure_web.pages["https://news.example/a"] = "hello"
    with monkeypatch.context() as distrust:
        distrust.delenv("SSL_CERT_FILE")
        assert fetch("https://news.example/a").record.certificate_fault
    assert fetch("https://news.example/a").body() == b"hello"
    faults = sql(
        collection,
        "SELECT certificate_fault IS NOT NULL FROM fetches WHERE url LIKE '%/a' ORDER BY fetched_at",
    )
    assert faults == [(True,), (False,)]
    assert not [block for _, block in records(collection) if b"CONNECT" in block or b"Tunnel" in block]


def test_a_tunnel_that_the_proxy_refuses_is_the_proxys_failure(web, fetch):
    assert fetch("https://news.example/a").failure == "proxy"
