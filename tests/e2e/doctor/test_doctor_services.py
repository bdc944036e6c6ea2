"""`doctor` on services that work, and on each way in which one alone can fail."""

import json
import subprocess
import threading
import time

import pytest

from seedloft.sources.social.registry import PLATFORMS
from seedloft.stages.doctor import doctor
from support.board import BOARD, LOCKED, BoardServer
from support.crashes import SEEDLOFT
from support.reddit import listing, submission
from support.server import Reply, as_json

ARCTIC = "https://arctic-shift.photon-reddit.com/api/posts/search?*"
PULLPUSH = "https://api.pullpush.io/reddit/search/submission/?*"
MASTODON = "https://mastodon.social/api/v1/timelines/tag/news?*"
SOURCES = ["Wikipedia", "Hacker News", "Bluesky search", "Mastodon", "Lemmy"]


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_sound_set_up_takes_few_requests_and_is_left_as_it_was(services, collection):
    before = files_in(collection)
    outcome = doctor(collection)
    assert (outcome.failures, outcome.counts["failed"]) == ([], 0)
    assert any(note.startswith("Contact: ") and "10 requests a minute" in note for note in outcome.warnings)
    assert all(
        name in outcome.summary[-1] for name in (*SOURCES, "Reddit (Arctic Shift)", "Reddit (PullPush)")
    )
    assert "version 3 of the API" in "".join(outcome.summary)
    assert len(services.hits) <= 12
    assert files_in(collection) == before


def test_the_command_prints_json_and_exits_by_whether_it_can_collect(services, tmp_path, monkeypatch):
    def run(*arguments):
        return subprocess.run([*SEEDLOFT, "doctor", *arguments], capture_output=True, text=True, cwd=tmp_path)

    services.pages[MASTODON] = Reply(status=500)
    ended = run("--json")
    figures = json.loads(ended.stdout)
    assert (ended.returncode, figures["usable"]) == (0, True)
    assert "down" in [row["code"] for row in figures["findings"]]
    assert [row["name"] for row in figures["findings"] if row["state"] == "failed"] == ["Mastodon"]
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    ended = run()
    assert ended.returncode == 1 and "absent.pem" in ended.stdout
    assert not list(tmp_path.iterdir())


def test_each_service_is_judged_by_its_own_answer(ask, services):
    newest = services.pages[ARCTIC]
    timed_out = as_json({"data": None, "error": "Timeout. Maybe slow down a bit"}, 422)
    services.pages |= {
        ARCTIC: lambda asked: timed_out if "query" in asked.query else newest(asked),
        PULLPUSH: as_json({"data": [submission() | {"created_utc": 1_747_650_000}]}),
        MASTODON: Reply("<title>Just a moment...</title>", 403),
        "https://hn.algolia.com/api/v1/search?*": Reply("<title>Blocked by policy</title>Social media"),
        "https://api.bsky.app/xrpc/app.bsky.feed.searchPosts?*": Reply("<html><h1>403 Forbidden</h1>", 403),
        "https://en.wikipedia.org/w/api.php?*": Reply("Too many robots", 403, content_type="text/plain"),
        "https://web.archive.org/cdx/search/cdx?*": Reply(status=429),
    }
    found = ask('[collect]\nlemmy_host = "expired.example"')
    assert found.failed == {
        "Wikipedia": "refused",
        "Hacker News": "web_page",
        "Bluesky search": "needs_login",
        "Mastodon": "bot_check",
        "Lemmy": "bad_certificate",
        "Reddit (PullPush)": "frozen",
        "Web archive": "rate_limited",
    }
    assert found.report.sources == ["Reddit (Arctic Shift)"] and not found.report.is_failure
    assert found.codes["Reddit (Arctic Shift)"] == "in_part" and found.codes["Certificates"] == "trusted"
    assert "2025-05-19" in found.rows["Reddit (PullPush)"]["detail"] and "Blocked by policy" in found.text
    assert all(found.rows[name]["remedy"] for name in found.failed)
    assert sum("web.archive.org" in url for url in services.asked) == 1


def test_a_frozen_archive_alone_is_nothing_to_collect_from(ask, services):
    services.pages = {PULLPUSH: as_json({"data": [submission()]})}
    found = ask()
    assert found.failed["Reddit (PullPush)"] == "frozen" and "Network" not in found.rows
    assert found.report.is_failure and found.report.outcome().failures


def test_an_archive_that_is_a_few_days_behind_is_still_of_use(ask, services):
    services.pages[PULLPUSH] = as_json({"data": [submission() | {"created_utc": time.time() - 3 * 86_400}]})
    found = ask()
    assert found.codes["Reddit (PullPush)"] == "behind" and "Reddit (PullPush)" in found.report.sources


@pytest.mark.parametrize("is_accepted", [True, False])
def test_logins_are_tried_and_never_shown(ask, services, monkeypatch, is_accepted):
    for name in (
        "REDDIT_CLIENT_ID",
        "REDDIT_CLIENT_SECRET",
        "BLUESKY_APP_PASSWORD",
        "MASTODON_TOKEN",
        "LEMMY_TOKEN",
    ):
        monkeypatch.setenv(name, f"s3cret-{name}")
    named = {"BLUESKY_HANDLE": "ann.example", "MASTODON_HOST": "toots.example", "LEMMY_HOST": "lemmy.world"}
    for name, value in named.items():
        monkeypatch.setenv(name, value)

    def quoting(asked):
        return as_json({"error": f"bad {asked.headers['Authorization']} {asked.body}"}, 401)

    accepted = {
        "https://www.reddit.com/api/v1/access_token": {"access_token": "t", "expires_in": 3600, "scope": "*"},
        "https://oauth.reddit.com/r/all/new?*": listing([]),
        "https://bsky.social/xrpc/com.atproto.server.createSession": {"accessJwt": "s3cret-jwt"},
        "https://bsky.social/xrpc/app.bsky.feed.searchPosts?*": {"posts": []},
        "https://toots.example/api/v2/search?*": {"statuses": []},
        "https://lemmy.world/api/v3/user/validate_auth": {"success": True},
    }
    services.pages |= {url: as_json(data) if is_accepted else quoting for url, data in accepted.items()}
    found = ask()
    logins = ["Bluesky search", "Mastodon", "Lemmy login", "Reddit keys"]
    assert found.failed == ({} if is_accepted else dict.fromkeys(logins, "login_failed"))
    assert "s3cret" not in found.text and not found.report.is_failure


def test_services_are_asked_only_when_switched_on(ask, services):
    assert not {"Archived copies", "Domain look-ups", "Reddit keys"} & ask().rows.keys()
    services.pages["https://data.iana.org/rdap/dns.json"] = as_json(
        {"services": [[["org"], ["https://r.example/"]]]}
    )
    services.fallback = Reply(
        "<title>Example</title>", headers={"Memento-Datetime": "Wed, 01 Jan 2020 00:00:00 GMT"}
    )
    found = ask('collect.pullpush = ""\nranking.domain_look_ups = 5\ncapture.recover_dead = true')
    assert found.codes["Archived copies"] == found.codes["Domain look-ups"] == "works"
    assert "Reddit (PullPush)" not in found.rows


def test_a_new_platform_is_checked_with_no_further_code(ask, services, monkeypatch):
    monkeypatch.setattr("seedloft.sources.social.registry.PLATFORMS", [*PLATFORMS, BOARD, LOCKED])
    BoardServer(services).post(1, "Good news")
    found = ask()
    assert (found.codes["Board"], found.codes["Locked"]) == ("works", "not_set_up")
    assert "Board" in found.report.sources


def test_services_that_never_answer_are_left_behind(ask, services, monkeypatch):
    monkeypatch.setattr("seedloft.stages.doctor.asking.SECONDS_FOR_A_SERVICE", 0.2)
    services.pages, ended = {}, threading.Event()
    services.fallback = lambda _asked: ended.wait(60) and None
    found = ask()
    ended.set()
    assert found.failed == {"Proxy": "proxy_cut_off"} and "time out" in found.text
