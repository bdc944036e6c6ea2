import time

import pytest

from seedloft.stages.doctor import examine
from support.reddit import submission
from support.server import as_json


def archive_ending_at(moment):
    return lambda _handler: as_json({"data": [submission() | {"created_utc": int(moment())}]})


@pytest.fixture
def services(secure_web, monkeypatch, no_retry_pauses):
    """Every default service answers its question."""
    monkeypatch.setattr("seedloft.stages.doctor.asking.DEFAULT_DELAY", 0)
    secure_web.pages |= {
        "https://arctic-shift.photon-reddit.com/api/posts/search?*": archive_ending_at(time.time),
        "https://api.pullpush.io/reddit/search/submission/?*": archive_ending_at(time.time),
        "https://hn.algolia.com/api/v1/search?*": as_json({"hits": []}),
        "https://public.api.bsky.app/xrpc/com.atproto.identity.resolveHandle?*": as_json(
            {"did": "did:plc:a"}
        ),
        "https://api.bsky.app/xrpc/app.bsky.feed.searchPosts?*": as_json({"posts": []}),
        "https://mastodon.social/api/v1/timelines/tag/news?*": as_json([]),
        "https://lemmy.world/api/v3/search?*": as_json({"posts": [], "comments": []}),
        "https://lemmy.world/api/v3/post/list?*": as_json({"posts": []}),
        "https://en.wikipedia.org/w/api.php?*": as_json({"query": {"search": [{"title": "News"}]}}),
        "https://web.archive.org/cdx/search/cdx?*": as_json([]),
    }
    return secure_web


class Examined:
    def __init__(self, report):
        self.report, self.text = report, "\n".join(report.lines())
        self.rows = {row["name"]: row for row in report.figures()["findings"]}
        self.codes = {name: row["code"] for name, row in self.rows.items()}
        self.failed = {name: row["code"] for name, row in self.rows.items() if row["state"] == "failed"}


@pytest.fixture
def ask(services, tmp_path, monkeypatch):
    """With `settings`, the text of a collection.toml."""
    monkeypatch.chdir(tmp_path)

    def run(settings=None, **options):
        if settings is not None:
            (tmp_path / "c").mkdir(exist_ok=True)
            (tmp_path / "c/collection.toml").write_text(settings)
        return Examined(examine(None if settings is None else "c", **options))

    return run
