"""A made-up platform, whole in one module, and its server. It shows what `collect` does with any source."""

import re
from datetime import UTC, datetime, timedelta

from seedloft.core.models.social import Post, PostKind
from seedloft.fetch.api import ApiError
from seedloft.sources.social.base import Gone, Reading, Source, Thread, Unusable
from seedloft.sources.social.parsing.links import Home, html_links
from seedloft.sources.social.registry import Platform
from support.server import as_json

HOME = Home("http://board.example/", re.compile(r"board\.example"))


def post_url(number):
    return f"http://board.example/p/{number}"


def to_post(row, thread):
    return Post(
        id=f"board:{row['id']}",
        platform="board",
        kind=PostKind.REPLY if row["parent"] else PostKind.ROOT,
        thread_id=f"board:{thread}",
        parent_id=row["parent"] and f"board:{row['parent']}",
        url=post_url(row["id"]),
        author=row["author"],
        created_at=datetime.fromisoformat(row["at"]),
        text=row["html"],
        links=tuple(html_links(row["html"], HOME)),
    )


def read(value, whole_file):
    if not (isinstance(value, dict) and "board_thread" in value):
        return None
    rows = value["board_thread"]
    return Reading([to_post(row, rows[0]["id"]) for row in rows])


class Board(Source):
    post_url = re.compile(r"http://board\.example/p/\d+")

    async def thread(self, url):
        try:
            rows = await self.api.call("http://board.example/thread", {"id": url.rpartition("/")[2]})
        except ApiError as error:
            raise Gone("it has been deleted") if error.status == 410 else error from None
        return Thread([to_post(row, rows[0]["id"]) for row in rows], whole=True)

    async def search(self, query, window):
        token = self.session.secrets.get("BOARD_TOKEN") or None
        for row in await self.api.call(f"{self.session.server}/search", {"q": query}, token=token):
            if window.holds((hit := to_post(row, row["parent"] or row["id"])).created_at):
                yield hit


class Locked(Board):
    def topic_query(self, topic):
        raise Unusable("it needs LOCKED_TOKEN")


class Down(Board):
    async def search(self, query, window):
        yield await self.api.call("http://down.example/search")


# The one line that adds a platform to the registry.
BOARD = Platform(
    "board",
    "support.board:read",
    "support.board:Board",
    env_vars=("BOARD_TOKEN",),
    profile_url=r"board\.example/people/(?P<name>\w+)",
    server="http://board.example",
)
LOCKED, DOWN = (
    Platform("locked", source="support.board:Locked"),
    Platform("down", source="support.board:Down"),
)


class BoardServer:
    def __init__(self, web):
        self.web, self.posts, self.failing = web, {}, set()
        web.pages["http://board.example/thread?*"] = self.thread
        web.pages["http://board.example/search?*"] = self.search

    def post(self, number, text, link=None, parent=None, author=None, days_ago=0):
        html = f'{text} <a href="{link}">here</a>' if link else text
        at = (datetime.now(UTC) - timedelta(days=days_ago)).isoformat()
        self.posts[number] = {
            "id": number,
            "parent": parent,
            "author": author or f"user{number}",
            "html": html,
            "at": at,
        }

    def root(self, number):
        while self.posts.get(number, {}).get("parent"):
            number = self.posts[number]["parent"]
        return number

    def thread(self, handler):
        number = int(handler.query["id"])
        if number in self.failing or number not in self.posts:
            return as_json({"error": "no"}, 500 if number in self.failing else 410)
        return as_json([row for n, row in sorted(self.posts.items()) if self.root(n) == self.root(number)])

    def search(self, handler):
        return as_json([row for row in self.posts.values() if handler.query["q"] in row["html"]])

    @property
    def threads_asked(self):
        return sorted(int(url.rpartition("=")[2]) for url in self.web.asked if "/thread?" in url)
