"""Cookie files as people save them, and what a run says of them."""

import json

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.progress import Outcome
from seedloft.engine.job import RunSettings
from seedloft.fetch.cookies.jar import cookie_header
from seedloft.stages.collection.login import log_in
from seedloft.stages.events.login import LoginEvent

CLEAN = """# Netscape HTTP Cookie File

#HttpOnly_.blog.example\tTRUE\t/\tTRUE\t4000000000\tid\tzebra 77
www.blog.example\tFALSE\t/\tFALSE\t0\tempty\t
www.blog.example\tFALSE\t/\tFALSE\t1000\told\t1
.bank.example\tTRUE\t/\tTRUE\t0\tid\tokapi
.stale.example\tTRUE\t/\tTRUE\t1000\tid\tokapi
"""
EXPORTED = [
    {"domain": ".blog.example", "name": "id", "value": "zebra 77", "secure": True, "expirationDate": 4e9},
    {"domain": "www.blog.example", "hostOnly": True, "name": "empty", "value": "", "expires": -1},
]
SAVED = {
    "clean": CLEAN.encode(),
    "no header": CLEAN.split("\n", 2)[2].encode(),
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "spaces": CLEAN.replace("\t", "    ").encode(),
    "trimmed": CLEAN.replace("\t\n", "\n").encode(),
    "fractions": CLEAN.replace("000\t", "000.25\t").replace("TRUE", "true").encode(),
    "exponent": CLEAN.replace("4000000000", "4.0e+09").encode(),
    "milliseconds": CLEAN.replace("4000000000", "4000000000000").replace("\t0\t", "\t\t").encode(),
    "json": json.dumps(EXPORTED).encode(),
    "playwright": json.dumps({"cookies": EXPORTED}).encode(),
}


def logged_in(folder, content, *urls):
    if content is not None:
        (folder / "cookies.txt").write_bytes(content)
    settings, outcome = RunSettings(cookies="cookies.txt"), Outcome()
    log_in(Folder(folder), settings, urls, outcome)
    return settings, [event.kind for event in outcome.events]


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_named_sites_live_cookies_alone(tmp_path, form):
    settings, said = logged_in(tmp_path, SAVED[form], "blog.example/news")
    urls = (
        "https://www.blog.example/",
        "https://img.blog.example/",
        "http://blog.example/",
        "https://bank.example/",
    )
    sent = [cookie_header(settings.jar.matching(url)) for url in urls]
    assert (sent, said) == (["id=zebra 77; empty=", "id=zebra 77", "", ""], [LoginEvent.USED])
    assert "zebra" not in f"{settings!r} {settings.model_dump_json()}"


@pytest.mark.parametrize(
    ("url", "kind"), [("stale.example", LoginEvent.EXPIRED), ("other.example", LoginEvent.NONE_APPLIES)]
)
def test_a_file_that_gives_no_login_is_reported(tmp_path, url, kind):
    settings, said = logged_in(tmp_path, CLEAN.encode(), url)
    assert (settings.jar.snapshot(), said) == ({}, [kind])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        (b"# Netscape HTTP Cookie File\n", "has no cookies"),
        (b"\nid=zebra; theme=dark", "Line 2 of"),
        (b"SQLite format 3\0zebra\xff", "Line 1 of"),
        (b'[{"value": "zebra"}]', "not a list of cookies"),
        (
            b'[{"domain": "a.example", "name": "a", "value": "1", "expires": "zebra"}]',
            "not a list of cookies",
        ),
    ],
)
def test_an_unusable_file_is_refused_without_being_quoted(tmp_path, content, cause):
    with pytest.raises(UsageError, match=cause) as raised:
        logged_in(tmp_path, content, "blog.example")
    assert "zebra" not in str(raised.value)
