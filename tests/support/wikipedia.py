"""A stand-in for Wikipedia's API, with Wikimedia's limits, on a clock that only waiting moves."""

from types import SimpleNamespace

from support.server import Reply, as_json


class Wikipedia:
    """`articles` has each title's text and cited URLs. A search gives them all, in order."""

    def __init__(self, web, patch, articles, edition="en"):
        self.articles, self.now, self.answered, self.refused = articles, 0.0, [], 0
        web.pages[f"https://{edition}.wikipedia.org/w/api.php?*"] = self
        module = "seedloft.sources.social.platforms.wikipedia"
        patch.setattr(f"{module}.time", SimpleNamespace(monotonic=lambda: self.now))
        patch.setattr(f"{module}.asyncio", SimpleNamespace(sleep=self._sleep))

    async def _sleep(self, seconds):
        self.now += seconds

    def __call__(self, handler):
        allowed = 200 if "@" in handler.headers["User-Agent"] else 10
        if sum(at > self.now - 60 for at in self.answered) >= allowed:
            self.refused += 1
            self.now += 60
            return Reply("<title>Wikimedia Error</title>", 429, {"Retry-After": "0"})
        self.answered.append(self.now)
        if handler.query["action"] == "query":
            return as_json({"query": {"search": [{"title": title} for title in self.articles]}})
        text, cited = self.articles[title := handler.query["page"]]
        notes = "".join(f'<li><a class="external" href="{url}">Source</a>' for url in cited)
        parsed = {
            "title": title,
            "pageid": list(self.articles).index(title) + 1,
            "text": f'<p>{text}</p><ol class="references">{notes}</ol>',
            "properties": {"disambiguation": ""} if "may refer to" in text else {},
        }
        return as_json({"parse": parsed})
