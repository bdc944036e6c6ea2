"""Stand-ins for Lemmy 1.0 and Mastodon, which hold copies of posts that were written on other servers."""

from datetime import UTC, datetime, timedelta

from support.server import as_json

NOT_FOUND = as_json({"error": "not_found"}, 404)


def _ago(minutes):
    return (datetime.now(UTC) - timedelta(minutes=minutes)).isoformat()


class LemmyServer:
    """Version 4 pages by cursor. Version 3 ignores paging, and has no route for one comment."""

    def __init__(self, web, base="https://town.example"):
        self.base, self.posts, self.comments = base, {}, {}
        routes = {
            "v4/site": lambda _: as_json({"version": "1.0.0"}),
            "v4/post": lambda asked: self._one("post", asked),
            "v4/comment": lambda asked: self._one("comment", asked),
            "v4/post/list": lambda asked: self._list(self._posts(asked.query), asked.query),
            "v4/comment/list": lambda asked: self._list(self._comments(asked.query), asked.query),
            "v4/search": self._search,
            "v3/search": lambda asked: as_json({"posts": self._posts({})[:20], "comments": []}),
        }
        web.pages |= {f"{base}/api/{path}?*": route for path, route in routes.items()}

    def post(self, number, title="flood", home=None, **more):
        """A post that was written elsewhere has another number there."""
        ap_id = f"{home}/post/9{number}" if home else f"{self.base}/post/{number}"
        self.posts[number] = {"id": number, "ap_id": ap_id, "name": title, "published_at": _ago(5)} | more

    def comment(self, number, post, text="Yes"):
        self.comments[number] = {
            "id": number,
            "post_id": post,
            "ap_id": f"{self.base}/comment/{number}",
            "path": f"0.{number}",
            "content": text,
            "published_at": _ago(1),
        }

    def view(self, kind, number):
        comment = {"comment": self.comments[number]} if kind == "comment" else {}
        post = self.posts[self.comments[number]["post_id"] if comment else number]
        replies = sum(each["post_id"] == post["id"] for each in self.comments.values())
        return comment | {
            "post": post | {"score": 4, "comments": replies},
            "creator": {"name": f"{kind}{number}", "ap_id": f"{self.base}/u/{kind}{number}"},
            "community": {"name": "news", "ap_id": f"{self.base}/c/news", "local": True},
        }

    def _one(self, kind, asked):
        is_held = (number := int(asked.query["id"])) in (self.posts if kind == "post" else self.comments)
        return as_json({f"{kind}_view": self.view(kind, number)}) if is_held else NOT_FOUND

    def _posts(self, query):
        field, words = "url" if query.get("post_url_only") else "name", query.get("search_term", "")
        return [self.view("post", n) for n, post in self.posts.items() if words in post.get(field, "")]

    def _comments(self, query):
        return [
            self.view("comment", n)
            for n, comment in self.comments.items()
            if query.get("search_term", "") in comment["content"]
            and query.get("post_id") in (None, str(comment["post_id"]))
        ]

    def _list(self, views, query):
        if query.get("sort", "new") not in ("new", "old", "top") or query.get("type_", "all") != "all":
            return as_json("Query deserialize error: unknown variant", 400)
        start = int(query.get("page_cursor", "at0")[2:])
        end = start + min(50, int(query.get("limit", 20)))
        return as_json({"items": views[start:end]} | ({"next_page": f"at{end}"} if views[end:] else {}))

    def _search(self, asked):
        if "search_term" not in asked.query:
            return as_json("Query deserialize error: missing field `search_term`", 400)
        comments = self._comments(asked.query) if asked.query["type_"] == "all" else []
        return as_json({"posts": self._posts(asked.query)[:20], "comments": comments[:20], "persons": []})


class MastodonServer:
    def __init__(self, web, base="https://town.example"):
        self.web, self.base, self.statuses = web, base, {}
        web.pages[f"{base}/api/v1/timelines/tag/flood?*"] = self._timeline

    def post(self, number, text="#flood", home=None, parent=None):
        home, there = (home, f"9{number}") if home else (self.base, number)
        self.statuses[number] = {
            "id": str(number),
            "in_reply_to_id": parent and str(parent),
            "uri": f"{home}/users/user{number}/statuses/{there}",
            "url": f"{home}/@user{number}/{there}",
            "content": text,
            "created_at": _ago(5),
            "account": {"acct": f"user{number}", "url": f"{home}/@user{number}"},
        }
        self.web.pages[f"{self.base}/api/v1/statuses/{number}"] = as_json(self.statuses[number])
        self.web.pages[f"{self.base}/api/v1/statuses/{number}/context"] = lambda _: self._context(number)

    def _context(self, number):
        below = [status for status in self.statuses.values() if status["in_reply_to_id"] == str(number)]
        return as_json({"ancestors": [], "descendants": below})

    def _timeline(self, asked):
        before = int(asked.query.get("max_id", 10**9))
        tagged = [n for n, status in self.statuses.items() if n < before and "#flood" in status["content"]]
        return as_json([self.statuses[n] for n in sorted(tagged, reverse=True)[:40]])
