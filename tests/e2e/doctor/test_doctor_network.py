"""One cause that breaks every service is named once."""

import socket
import time

import pytest

from support.server import Handler, Reply, as_json, redirect


def assert_only(found, name, code):
    assert found.failed == {name: code}
    assert found.codes["All"] == "not_checked" and "Mastodon" not in found.rows
    assert found.report.is_failure and len(found.report.outcome().failures) == 1


def refuse_tunnels(monkeypatch, status, to=""):
    tunnel = Handler.do_CONNECT
    monkeypatch.setattr(
        Handler, "do_CONNECT", lambda it: it.send_error(status) if to in it.path else tunnel(it)
    )


def test_a_proxy_that_is_not_there(ask, monkeypatch):
    for name in ("REDDIT_CLIENT_ID", "REDDIT_CLIENT_SECRET"):
        monkeypatch.setenv(name, "a key")
    monkeypatch.setattr("prawcore.sessions.time.sleep", lambda _seconds: None)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("https_proxy", f"http://ann:pw1@{address}")
        found = ask()
    assert_only(found, "Proxy", "proxy_unreachable")
    assert f"http://{address}, from https_proxy" in found.text and "pw1" not in found.text


@pytest.mark.parametrize(
    ("written", "status", "code"),
    [
        ("http://{}", 407, "proxy_wants_login"),
        ("http://ann:s3cret@{}", 407, "proxy_refuses_login"),
        ("http://{}", 403, "proxy_forbids"),
        ("http://{}", 502, "proxy_cut_off"),
        ("http://{}/proxy.pac", 405, "proxy_mistyped"),
        ("http://ann:s3cret@home@{}", 407, "proxy_mistyped"),
        ("htp://{}", 407, "proxy_mistyped"),
    ],
)
def test_a_proxy_that_lets_nothing_through(ask, services, monkeypatch, written, status, code):
    monkeypatch.setenv("HTTPS_PROXY", written.format(services.origin.removeprefix("http://")))
    refuse_tunnels(monkeypatch, status)
    found = ask()
    assert_only(found, "Proxy", code)
    assert "s3cret" not in found.text


def test_a_proxy_for_https_alone(ask, monkeypatch):
    monkeypatch.delenv("HTTP_PROXY")
    assert ask().codes["Proxy"] == "proxy_for_https_only"


def test_a_proxy_that_forbids_some_hosts_leaves_the_others_usable(ask, monkeypatch):
    refuse_tunnels(monkeypatch, 403, to="bsky")
    found = ask()
    assert found.failed == {"Proxy": "proxy_forbids"} and not found.report.is_failure
    assert "api.bsky.app and public.api.bsky.app" in found.text and found.codes["Mastodon"] == "works"


@pytest.mark.parametrize(
    "reply",
    [
        Reply("<title>Guest Wi-Fi</title><form><input type=password></form>"),
        Reply("<title>Access denied</title>", 403),
        as_json({"blocked": True}),
        redirect("http://portal.example/", 302),
    ],
)
def test_a_portal_or_a_filter_is_no_working_service(ask, services, reply):
    services.pages, services.fallback = {"http://portal.example/": "<title>Sign in</title>"}, reply
    assert_only(ask(), "Network", "intercepted")


def test_an_inspecting_proxy_gets_no_login_while_it_is_not_trusted(ask, services, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.setenv("MASTODON_TOKEN", "s3cret-token")
    monkeypatch.setenv("MASTODON_HOST", "mastodon.social")
    assert_only(ask(), "Certificates", "untrusted")
    assert all(hit.target.endswith("/robots.txt") and "s3cret" not in str(hit) for hit in services.hits)


def test_certificates_that_cannot_be_read(ask, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    assert_only(ask(), "Certificates", "no_certificates")


def set_the_services_clocks(monkeypatch, seconds):
    stamp = Handler.date_time_string
    monkeypatch.setattr(Handler, "date_time_string", lambda it: stamp(it, time.time() + seconds))


def test_a_clock_so_wrong_that_certificates_have_expired(ask, services, monkeypatch):
    issue = services.authority.issue
    monkeypatch.setattr(services.authority, "issue", lambda *parts, days_ago: issue(*parts, days_ago=400))
    set_the_services_clocks(monkeypatch, -400 * 86_400)
    found = ask()
    assert_only(found, "Clock", "clock_wrong")
    assert "400 days ahead of" in found.text


def test_a_clock_that_is_ahead_freezes_no_archive(ask, services, monkeypatch):
    set_the_services_clocks(monkeypatch, -3 * 86_400)
    rows = [{"id": "a", "created_utc": int(time.time()) - 3 * 86_400}]
    services.pages["https://api.pullpush.io/reddit/search/submission/?*"] = as_json({"data": rows})
    found = ask()
    assert (found.codes["Clock"], found.codes["Reddit (PullPush)"], found.failed) == (
        "clock_off",
        "current",
        {},
    )
