"""Reddit's JSON and a stand-in for its archives, as the tests of the live source need them."""

from datetime import UTC, datetime

from support.server import as_json

ARCTIC, PULLPUSH = "https://arctic.example", "https://pullpush.example"
TIMED_OUT = as_json({"data": None, "error": "Timeout. Maybe slow down a bit"}, 422)
START = 1_450_000_000
THREAD = "https://www.reddit.com/r/town/comments/x9/flood/"


def at(seconds):
    return datetime.fromtimestamp(START + seconds, UTC)


def submission(name="x9", seconds=0, **more):
    return {
        "id": name,
        "subreddit": "town",
        "author": "ann",
        "title": "Flood",
        "selftext": "",
        "created_utc": START + seconds,
        "permalink": f"/r/town/comments/{name}/flood/",
        **more,
    }


def comment(name, parent="t3_x9", seconds=0, **more):
    return {
        "id": name,
        "link_id": "t3_x9",
        "parent_id": parent,
        "author": "bob",
        "body": f"See https://a.example/{name}",
        "created_utc": START + seconds,
        **more,
    }


def thing(kind, data):
    return {"kind": kind, "data": data}


def listing(things, after=None):
    return thing("Listing", {"children": things, "after": after})


def reply(name, parent="t3_x9", *below):
    return thing("t1", comment(name, parent, replies=listing(list(below)) if below else ""))


def stub(parent, children=(), count=None):
    count = len(children) if count is None else count
    return thing("more", {"parent_id": parent, "children": list(children), "count": count})


def names(posts):
    return [post.id.partition("_")[2] for post in posts]


def hiding(thread):
    return names(post for post in thread.posts if post.hides_replies)


class Archives:
    """Arctic Shift and PullPush, as their documentation and their users describe them."""

    def __init__(self, pages, posts, subreddits=(), comments=(), frozen_at=None, hosts=(ARCTIC, PULLPUSH)):
        arctic, pullpush = hosts
        self.posts, self.subreddits, self.comments = posts, subreddits, comments
        self.frozen_at = frozen_at  # the seconds after which PullPush has nothing
        self.aborts = lambda query: False  # whether Arctic Shift answers a search with 422
        self.searches = []  # the queries of Arctic Shift's searches
        pages |= {
            f"{arctic}/api/posts/search?*": self._search,
            f"{arctic}/api/posts/ids?*": lambda asked: data(*self._with_id(asked.query["ids"])),
            f"{arctic}/api/comments/tree?*": lambda asked: data(*self._comments(asked.query["link_id"])),
            f"{arctic}/api/subreddits/search?*": self._subreddits,
            f"{pullpush}/reddit/search/submission/?*": self._pullpush,
            f"{pullpush}/reddit/search/comment/?*": data(),
        }

    def _search(self, asked):
        self.searches.append(query := asked.query)
        if "query" in query and "subreddit" not in query:
            return as_json({"data": None, "error": "query needs a subreddit"}, 400)
        if self.aborts(query):
            return TIMED_OUT
        url, is_exact = query.get("url", ""), "url_exact" in query
        rows = [
            r for r in self.posts if (r.get("url") == url if is_exact else r.get("url", "").startswith(url))
        ]
        return data(*newest_first(rows, query))

    def _pullpush(self, asked):
        rows = self._with_id(asked.query["ids"]) if "ids" in asked.query else self.posts
        held = [row for row in rows if self.frozen_at is None or row["created_utc"] <= START + self.frozen_at]
        return data(*newest_first(held, asked.query))

    def _subreddits(self, asked):
        exact, prefix = (asked.query.get(name, "").lower() for name in ("subreddit", "subreddit_prefix"))
        named = [(row["display_name"].lower(), row) for row in self.subreddits]
        return data(*(row for name, row in named if (name == exact if exact else name.startswith(prefix))))

    def _with_id(self, name):
        return [row for row in self.posts if row["id"] == name]

    def _comments(self, link):
        return [thing("t1", row) for row in self.comments if row["link_id"] == link]


def subreddit(name, subscribers=5000, **more):
    return {"display_name": name, "subscribers": subscribers, "over18": False, **more}


def data(*rows):
    return as_json({"data": rows})


def newest_first(rows, query):
    """Both services page by exclusive times, a hundred rows at most."""
    words = (query.get("q") or query.get("query") or "").lower().split()
    found = [
        row
        for row in sorted(rows, key=lambda row: -row["created_utc"])
        if int(query.get("after", 0)) < row["created_utc"] < int(query.get("before", 2**40))
        and query.get("subreddit", "").lower() in ("", row.get("subreddit", "").lower())
        and all(word in row.get("title", "").lower() for word in words)
    ]
    return found[: min(100, int(query.get("limit") or query.get("size", 25)))]
