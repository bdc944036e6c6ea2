"""Made-up blogs in the shapes of the platforms. Only a platform's list leads to their older posts."""

import json
from urllib.parse import quote

from support.blogs import Blog, xml
from support.server import Reply, as_json

PICTURE = Reply(b"\x89PNG\r\n\x1a\n", content_type="image/png")
MEDIUM_MARK = '<meta property="al:android:package" content="com.medium.reader">'
TUMBLR_MARK = '<link rel="alternate" href="android-app://com.tumblr/tumblr/x-callback-url/blog">'
SQUARESPACE_MARK = "<script>Static = {}; Static.SQUARESPACE_CONTEXT = {};</script>"


def generator(name):
    return f'<meta name="generator" content="{name}">'


def preloads(**post):
    return f"<script>window._preloads   = JSON.parse({json.dumps(json.dumps({'post': post}))})</script>"


class Hosted(Blog):
    """Its list serves at most `CAP` rows at once. While it has a `fault`, that answers all but the first."""

    MARK, PATH, CAP = "", "{slug}", 4

    def __init__(self, web, home, posts=10):
        self.fault, self.edited = None, {}
        super().__init__(web, home, posts)
        self.head += self.MARK
        self.sidebar = ""
        self.publish()

    def url(self, entry):
        return self.home + self.PATH.format(slug=entry.slug, number=entry.number + 100, day=entry.day)

    def publish(self):
        pages = self.web.pages
        pages |= {self.url(entry): self.page(entry) for entry in self.entries}
        pages[f"{self.home}feed/"] = self.feed(self.entries[: self.in_feed])
        pages[self.list_url] = self.answer
        self.unlink_older_posts()

    def edit(self, entry, words):
        entry.body += f"<p>{words}</p>"
        self.edited[entry.number] = "2024-05-01"
        self.publish()

    def changed(self, entry):
        return self.edited.get(entry.number, str(entry.day))

    @property
    def by_change(self):
        return sorted(self.entries, key=self.changed, reverse=True)

    def answer(self, handler):
        start = self.start(handler.query)
        return self.fault if self.fault and start else self.rows_from(start, handler.query)

    @property
    def asked(self):
        return [url for url in self.web.asked if url.startswith(self.list_url.rstrip("*"))]


class Substack(Hosted):
    PATH, MARK = "p/{slug}", '<link rel="preconnect" href="https://substackcdn.com/bundle/main.css">'
    list_url = property(lambda self: f"{self.home}api/v1/archive?*")

    def start(self, query):
        return int(query["offset"])

    def rows_from(self, start, query):
        rows = self.entries[start:][: self.CAP]
        return as_json(
            [{"canonical_url": self.url(e), "slug": e.slug, "wordcount": len(e.body)} for e in rows]
        )


class Tumblr(Hosted):
    """Its oldest post is pinned, and so is listed twice."""

    PATH, MARK = "post/{number}/{slug}", TUMBLR_MARK
    list_url = property(lambda self: f"{self.home}api/read/json/?*")

    def start(self, query):
        return int(query["start"])

    def rows_from(self, start, query):
        entries = [self.entries[-1], *self.entries][start:][: self.CAP]
        rows = [{"url-with-slug": self.url(e), "regular-body": e.body} for e in entries]
        answer = {"posts-total": str(len(self.entries)), "posts": rows}
        return Reply(f"var tumblr_api_read = {json.dumps(answer)};\n", content_type="text/javascript")


class WordPress(Hosted):
    PATH, MARK = "{day:%Y/%m}/{slug}/", generator("WordPress 6.5")
    list_url = property(lambda self: f"{self.home}wp-json/wp/v2/posts?*")

    def start(self, query):
        return (int(query["page"]) - 1) * self.CAP

    def rows_from(self, start, query):
        entries = (self.by_change if query["orderby"] == "modified" else self.entries[::-1])[start:]
        rows = [{"link": self.url(e), "modified_gmt": self.changed(e)} for e in entries[: self.CAP]]
        return as_json(rows, 200 if rows else 400, X_WP_Total=len(self.entries))


class WordPressCom(WordPress):
    MARK = generator("WordPress.com")
    list_url = property(
        lambda self: f"https://public-api.wordpress.com/rest/v1.1/sites/{self.home[7:]}posts?*"
    )

    def start(self, query):
        return int(query.get("page_handle", "=0").rpartition("=")[2])

    def rows_from(self, start, query):
        rows = [{"URL": self.url(e), "modified": self.changed(e)} for e in self.by_change[start:][: self.CAP]]
        meta = {"next_page": f"value=x&id={start + self.CAP}"} if self.entries[start + self.CAP :] else {}
        return as_json({"found": len(self.entries), "posts": rows, "meta": meta})


class Blogger(Hosted):
    PATH, MARK = "{day:%Y/%m}/{slug}.html", generator("blogger")
    list_url = property(lambda self: f"{self.home}feeds/posts/default?*")

    def start(self, query):
        return int(query["start-index"]) - 1

    def rows_from(self, start, query):
        rows = [
            {"link": [{"rel": "alternate", "href": self.url(e)}], "updated": {"$t": self.changed(e)}}
            for e in self.by_change[start:][: self.CAP]
        ]
        return as_json({"feed": {"openSearch$totalResults": {"$t": str(len(self.entries))}, "entry": rows}})


class Squarespace(Hosted):
    PATH, MARK = "blog/{slug}", SQUARESPACE_MARK
    list_url = property(lambda self: f"{self.home}?*")

    def start(self, query):
        return int(query.get("offset", 0))

    def rows_from(self, start, query):
        rows = [{"fullUrl": f"/blog/{e.slug}", "updatedOn": self.changed(e)} for e in self.entries[start:]]
        more = {"nextPage": len(rows) > self.CAP, "nextPageOffset": start + self.CAP}
        return as_json({"items": rows[: self.CAP], "pagination": more})


class Ghost(Hosted):
    PATH, MARK = "{slug}/", generator("Ghost 6.1")
    list_url = property(lambda self: f"{self.home}sitemap-posts.xml")

    def answer(self, handler):
        urls = (
            f"<url><loc>{self.url(e)}</loc><lastmod>{self.changed(e)}</lastmod></url>" for e in self.entries
        )
        return xml(f"<urlset>{''.join(urls)}</urlset>")


class Medium(Hosted):
    """An author's blog on the shared host. Its page names no feed, and its newest post is a publication's."""

    PATH = "{slug}-0abcdef{number}"

    def frame(self, title, main):
        links = '<a href="/@ines/followers?source=a--">Followers</a><a href="/@bo?source=b--">Bo</a>'
        sign_in = f'<a href="/m/signin?redirect={quote(title)}">Sign in</a>'
        self.head, self.sidebar = MEDIUM_MARK, links + sign_in
        return super().frame(title, main)

    def publish(self):
        pages, shown = self.web.pages, self.entries[: self.in_feed]
        items = [self.item(entry, f"{self.url(entry)}?source=rss----1") for entry in shown[1:]]
        items.append(self.item(shown[0], url := f"http://medium.com/locks/{shown[0].slug}", url))
        pages |= {self.url(entry): self.page(entry) for entry in self.entries}
        pages["http://medium.com/feed/@ines"] = self.feed(shown, items=items)
        pages["http://medium.com/robots.txt"] = "Sitemap: http://medium.com/sitemap/sitemap.xml"
        pages[self.home] = pages[self.home[:-1]] = self.listing(shown[1:]).replace(
            '">' + shown[1].title, '?source=c--">x'
        )
