"""Stand-ins for the searches of Hacker News and Bluesky, which match URLs each in its own loose way."""

import re
from difflib import SequenceMatcher
from html import unescape

from support.server import as_json

ALGOLIA = "https://hn.algolia.com/api/v1"
BLUESKY_SEARCH = "https://api.bsky.app/xrpc/app.bsky.feed.searchPosts?*"
START = 1_450_000_000


def words_of(text):
    return re.findall(r"[a-z0-9]+", text.lower())


class Algolia:
    """Every word must match, misspelt unless told otherwise. Only a link's label is indexed."""

    def __init__(self, web):
        self.items, self.queries = [], []
        web.pages[f"{ALGOLIA}/search?*"] = web.pages[f"{ALGOLIA}/search_by_date?*"] = self._search
        self._web = web

    def story(self, title, url=None, *comments):
        """Each comment is a list of URLs."""
        number = 100 * (len(self.items) + 1)
        story = {"id": number, "created_at_i": START, "author": "ann", "title": title, "url": url}
        replies = [
            {"id": number + n, "created_at_i": START + n, "author": f"bo{n}", "children": []}
            | {"parent_id": number, "story_id": number, "text": " ".join(map(self._anchor, urls))}
            for n, urls in enumerate(comments, 1)
        ]
        self.items += [story | {"num_comments": len(replies)}, *replies]
        for item in [story | {"children": replies}, *replies]:
            self._web.pages[f"{ALGOLIA}/items/{item['id']}"] = as_json(item)

    @staticmethod
    def _anchor(url):
        label = url if len(url) <= 60 else f"{url[:60]}..."
        return f'<a href="{url}">{label}</a>'.replace("://", ":&#x2F;&#x2F;")

    def _search(self, asked):
        self.queries.append(query := asked.query)
        if len(query["query"].encode()) > 512:
            return as_json({"message": "Invalid value for query"}, 400)
        likeness = 1 if query.get("typoTolerance") == "false" else 0.8
        hits = [
            item | {"objectID": str(item["id"]), "comment_text": item.get("text")}
            for item in self.items
            if ("comment" if "parent_id" in item else "story") in query["tags"]
            and all(
                any(
                    SequenceMatcher(None, word, its).ratio() >= likeness for its in self._indexed(item, query)
                )
                for word in words_of(query["query"])
            )
        ]
        return as_json({"hits": hits[: int(query["hitsPerPage"])], "nbPages": 1})

    @staticmethod
    def _indexed(item, query):
        names = query.get("restrictSearchableAttributes", "title,url,text").split(",")
        return words_of(unescape(re.sub(r"<[^>]*>", " ", " ".join(item.get(name) or "" for name in names))))


class BlueskySearch:
    """`url` ignores case, `www.`, a last slash and `utm_` parameters, but not the scheme."""

    def __init__(self, web):
        self.threads, self.urls = [], []
        web.pages[BLUESKY_SEARCH] = self._search
        web.pages["https://public.api.bsky.app/xrpc/app.bsky.feed.getPostThread?*"] = self._thread

    def thread(self, text, url, *replies):
        root = self._view(f"t{len(self.threads)}", text, url) | {"replyCount": len(replies)}
        above = {"reply": {place: {"uri": root["uri"]} for place in ("root", "parent")}}
        below = [self._view(f"t{len(self.threads)}r{n}", "Also", url, above) for n, url in enumerate(replies)]
        self.threads.append({"post": root, "replies": [{"post": view} for view in below]})

    @staticmethod
    def _view(name, text, url, more=None):
        record = {"text": text, "createdAt": "2024-03-01T00:00:00Z", "embed": {"external": {"uri": url}}}
        uri = f"at://did:plc:{name}/app.bsky.feed.post/{name}"
        return {"uri": uri, "author": {"handle": f"{name}.example"}, "record": record | (more or {})}

    def _search(self, asked):
        def lossy(url):
            return re.sub(r"\?utm_.*", "", url.lower().replace("://www.", "://")).rstrip("/")

        if not asked.query.get("q"):
            return as_json({"error": "InvalidRequest", "message": 'Params must have the property "q"'}, 400)
        self.urls.append(url := asked.query.get("url", ""))
        roots = [thread["post"] for thread in self.threads]
        return as_json(
            {"posts": [v for v in roots if lossy(v["record"]["embed"]["external"]["uri"]) == lossy(url)]}
        )

    def _thread(self, asked):
        return as_json({"thread": next(t for t in self.threads if t["post"]["uri"] == asked.query["uri"])})
