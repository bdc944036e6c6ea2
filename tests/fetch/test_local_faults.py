"""Paths that are not ASCII, and faults of this machine, which must not be blamed on a page."""

import shutil
import socket

import pytest

from seedloft.core.errors import LocalError
from seedloft.stages.collect import collect
from seedloft.stages.harvest import harvest
from seedloft.stages.score import score
from support.collections import sql
from support.server import Reply

PAGE = "https://news.example/a"


@pytest.mark.parametrize("source", ["SSL_CERT_FILE", "the system", "certifi"])
def test_certificates_and_a_proxys_password_need_not_be_ascii(
    secure_web, fetch, tmp_path, monkeypatch, source
):
    (folder := tmp_path / "José 川").mkdir()
    path = str(shutil.copy(secure_web.authority.certificate, folder))
    monkeypatch.setenv("SSL_CERT_FILE", path if source == "SSL_CERT_FILE" else "")
    bundles = [str(tmp_path / "absent.pem"), *([path] if source == "the system" else [])]
    monkeypatch.setattr("seedloft.fetch.transport._SYSTEM_BUNDLES", bundles)
    if source == "certifi":
        monkeypatch.setattr("certifi.where", lambda: path)
    monkeypatch.setenv("HTTPS_PROXY", secure_web.origin.replace("//", "//josé:señal@"))
    secure_web.pages[PAGE] = "hello"
    assert fetch(PAGE).body() == b"hello"


def test_a_site_that_sends_407_is_not_taken_for_the_proxy(web, fetch):
    web.pages["http://news.example/a"] = Reply(status=407)
    assert fetch("http://news.example/a").failure == "proxy"


@pytest.mark.parametrize(
    "cause", ["No certificates can be read", "cannot be reached", "user name and password"]
)
def test_a_local_fault_ends_the_run_and_blames_no_seed(secure_web, collection, tmp_path, monkeypatch, cause):
    page = PAGE.replace("https", "http") if "password" in cause else PAGE
    (listed := tmp_path / "seeds.txt").write_text(page)
    collect(collection, [str(listed)])
    monkeypatch.setattr("seedloft.fetch.client._PROXY_RETRY_PAUSE", 0)
    secure_web.fallback = Reply(status=407)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        if "certificates" in cause:
            monkeypatch.setenv("SSL_CERT_FILE", str(listed))
        elif "reached" in cause:
            monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(LocalError, match=cause):
            score(collection, delay=0)
        with pytest.raises(LocalError, match=cause):
            harvest(collection, [page], delay=0)
    assert not sql(collection, "FROM fetch_failures")
    assert not sql(collection, "FROM seed_pages")


def test_a_score_that_reaches_no_host_fails_with_the_cause(web, collection, tmp_path):
    (listed := tmp_path / "seeds.txt").write_text(f"{PAGE}\nhttps://town.example/b")
    collect(collection, [str(listed)])
    (failure,) = score(collection, delay=0).failures
    assert "No host answered at all" in failure
    assert "CONNECT tunnel failed" in failure


@pytest.mark.parametrize("password", ["s3cret word", "s3cret@home", "s3cret/#?"])
def test_a_mistyped_proxys_password_is_not_quoted(web, fetch, monkeypatch, no_retry_pauses, password):
    monkeypatch.setenv("HTTPS_PROXY", web.origin.replace("//", f"//ann:{password}@"))
    with pytest.raises(LocalError, match=f"cannot be reached .{web.origin}: ") as raised:
        fetch(PAGE)
    assert "s3cret" not in str(raised.value)
