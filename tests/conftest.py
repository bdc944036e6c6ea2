import gc
import os
import re
import shutil
import signal

import pytest
from hypothesis import settings

from seedloft.core.urls import hostname
from seedloft.fetch.http_proxies import proxy_for
from support.browser import browser_allowed
from support.certificates import Authority
from support.collections import new_collection
from support.server import Site
from support.snapshots import Snapshot

# A shell that starts the tests in the background has them ignore Ctrl-C, and so would the commands they run.
signal.signal(signal.SIGINT, signal.default_int_handler)

os.environ["SEEDLOFT_BROWSER"] = "none"  # except in tests that ask for `with_browser`

gc.set_threshold(100_000)  # as the command does; with all the tests loaded, each collection is slow

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

MADE_UP = re.compile(r"(\b(example|test|invalid|localhost)|\d|:)$")  # or an IP address


def pytest_make_parametrize_id(val, argname):
    return argname if isinstance(val, bytes) else None  # compressed bytes differ between workers


@pytest.fixture(scope="session", autouse=True)
def no_real_service():
    """An https request for a real name that has no proxy goes to one on loopback, which refuses it."""

    def or_dead_end(url, **options):
        is_real = url.startswith("https:") and not MADE_UP.search(hostname(url))
        return proxy_for(url, **options) or (dead_end.origin if is_real else None)

    with Site() as dead_end, pytest.MonkeyPatch.context() as patch:
        patch.setattr("seedloft.fetch.transport.proxy_for", or_dead_end)
        yield


@pytest.fixture(autouse=True)
def nothing_from_outside(monkeypatch):
    secrets = ("REDDIT_", "BLUESKY_", "MASTODON_", "LEMMY_", "SEEDLOFT_NOTIFY")
    for name in [name for name in os.environ if name.startswith(secrets)]:
        monkeypatch.delenv(name)
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def with_browser():
    with browser_allowed():
        yield


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def web(site, monkeypatch):
    """The same server as a proxy, so that pages can have whole URLs on many hosts."""
    monkeypatch.setenv("HTTP_PROXY", site.origin)
    monkeypatch.setenv("HTTPS_PROXY", site.origin)
    return site


@pytest.fixture
def secure_web(web, monkeypatch, tmp_path_factory):
    """The proxy serves https URLs too, with certificates that only this test trusts."""
    web.authority = Authority(tmp_path_factory.mktemp("authority"))
    for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"):
        monkeypatch.setenv(name, str(web.authority.certificate))
    return web


@pytest.fixture
def no_retry_pauses(monkeypatch):
    for name in ("_FIRST_RETRY_PAUSE", "_PROXY_RETRY_PAUSE"):
        monkeypatch.setattr(f"seedloft.fetch.client.{name}", 0.001)


@pytest.fixture(scope="session")
def blank_collection(tmp_path_factory):
    """Its settings have no comments, since tomlkit would parse them again at every change."""
    settings = new_collection(tmp_path_factory.mktemp("blank") / "c", "river flood") / "collection.toml"
    settings.write_text(re.sub(r"(?m)^#.*\n", "", settings.read_text(encoding="utf-8")), encoding="utf-8")
    return settings.parent


@pytest.fixture
def collection(blank_collection, tmp_path):
    """A copy, since making the tables afresh takes almost half a second."""
    return shutil.copytree(blank_collection, tmp_path / "c")


@pytest.fixture(scope="session")
def snapshots():
    return {}


@pytest.fixture
def build_once(collection, web, snapshots, tmp_path_factory):
    """`build_once(build)` leaves `collection` and `web.pages` as `build(collection, web)` does.

    Only a session's first such test runs `build`. Each gets its own copy of the folder and of the result.
    """

    def restore(build):
        if build not in snapshots:
            made = build(collection, web)
            snapshots[build] = Snapshot(tmp_path_factory.mktemp("snapshot"), collection, web, made)
        return snapshots[build].restore(collection, web)

    return restore
