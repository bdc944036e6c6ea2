"""A stand-in for a web archive with a CDX API, which holds dated snapshots of made-up sites."""

import hashlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import format_datetime
from urllib.parse import quote_plus, urljoin

from surt import surt

from support.server import NOT_FOUND, Reply, redirect

ARCHIVE = "http://archive.example/web"
PARKED = Reply("<title>This domain is for sale</title><p>Buy this domain today.")


@dataclass
class Capture:
    url: str
    stamp: str
    reply: Reply

    @property
    def key(self):
        return surt(self.url)

    @property
    def digest(self):
        body = self.reply.body
        return hashlib.sha1(body.encode() if isinstance(body, str) else body).hexdigest()


class WebArchive:
    """Answers as the Wayback Machine does, on a server that is acting as a proxy.

    `snapshot` copies what the server has now, and `take_down` then removes the live pages. `interrupt` is
    given each request's URL, and may return a Reply to send in place of the answer.
    """

    def __init__(self, web, base=ARCHIVE, *, cdx=None, rows_a_page=1000):
        self.web, self.base, self.cdx, self.rows_a_page = web, base, cdx or f"{base}/cdx", rows_a_page
        self.captures = []
        self.gives_resume_keys = True
        self.numbers_pages = False
        self.excluded = []  # hosts
        self.interrupt = lambda url: None
        self.live = NOT_FOUND  # what any other URL gets
        web.fallback = self._answer

    def add(self, url, date, page):
        """`date` is a timestamp, which may be cut short or have hyphens."""
        stamp = date.replace("-", "")
        reply = page if isinstance(page, Reply) else Reply(page)
        self.captures.append(Capture(url, stamp + "00000101120000"[len(stamp) :], reply))

    def snapshot(self, date, only=None):
        for url, page in self.web.pages.items():
            if not callable(page) and (only is None or url in only):
                self.add(url, date, page)

    def take_down(self, live=NOT_FOUND):
        self.web.pages.clear()
        self.live = live

    @property
    def queries(self):
        return [url for url in self.web.asked if url.startswith(f"{self.cdx}?")]

    @property
    def copies_asked(self):
        return [url for url in self.web.asked if url.startswith(self.base) and "id_/" in url]

    @property
    def live_asked(self):
        return [url for url in self.web.asked if not url.startswith((self.base, self.cdx))]

    def _answer(self, handler):
        url = handler.path
        if not url.startswith((self.base, self.cdx)):
            return self.live(handler) if callable(self.live) else self.live
        if reply := self.interrupt(url):
            return reply
        if url.startswith(f"{self.cdx}?"):
            return self._list(handler.query)
        asked = re.fullmatch(rf"{re.escape(self.base)}/(\d{{14}})id_/(.+)", url)
        return self._copy(asked[2], asked[1]) if asked else NOT_FOUND

    def _is_excluded(self, url):
        return any(host in url for host in self.excluded)

    def _list(self, query):
        if self._is_excluded(query["url"]):
            return Reply("AdministrativeAccessControlException: Blocked Site Error", 403, {}, "text/plain")
        wanted, is_prefix = surt(query["url"]), query.get("matchType") == "prefix"
        if is_prefix and query["url"].endswith("/") and not wanted.endswith("/"):
            wanted += "/"
        rows, seen = [], set()
        for capture in sorted(self.captures, key=lambda capture: (capture.key, capture.stamp)):
            if capture.key == wanted or (is_prefix and capture.key.startswith(wanted)):
                is_revisit = (capture.key, capture.digest) in seen and capture.reply.status == 200
                seen.add((capture.key, capture.digest))
                kind = (
                    "warc/revisit -"
                    if is_revisit
                    else f"{capture.reply.content_type.split(';')[0]} {capture.reply.status}"
                )
                if capture.stamp <= query.get("to", "9"):
                    rows.append(f"{capture.key} {capture.stamp} {capture.url} {kind} {capture.digest} 100")
        start = int(query.get("resumeKey", "row 0").removeprefix("row "))
        if self.numbers_pages:
            if "showNumPages" in query:
                return Reply(f"{-(-len(rows) // self.rows_a_page)}\n", content_type="text/plain")
            start = int(query.get("page", 0)) * self.rows_a_page
        end = start + min(int(query.get("limit", self.rows_a_page)), self.rows_a_page)
        more = (
            ["", quote_plus(f"row {end}")]
            if end <= len(rows) and query.get("showResumeKey") and self.gives_resume_keys
            else []
        )
        return Reply("".join(f"{line}\n" for line in [*rows[start:end], *more]), content_type="text/plain")

    def _copy(self, url, stamp):
        if self._is_excluded(url):
            return Reply("<title>This URL has been excluded</title>", 403)
        key = surt(url)
        if not (held := [capture for capture in self.captures if capture.key == key]):
            return NOT_FOUND
        nearest = min(
            held, key=lambda capture: (abs(_date(capture.stamp) - _date(stamp)), capture.url != url)
        )
        if nearest.stamp != stamp:
            return redirect(f"{self.base}/{nearest.stamp}id_/{nearest.url}", 302)
        reply, date = nearest.reply, format_datetime(_date(stamp), usegmt=True)
        original = {"Date": date, **reply.headers}
        headers = {f"X-Archive-Orig-{name}": value for name, value in original.items() if name != "Location"}
        if location := original.get("Location"):
            headers["Location"] = f"{self.base}/{stamp}id_/{urljoin(nearest.url, location)}"
        if coding := original.get("Content-Encoding"):
            headers["Content-Encoding"] = coding
        return Reply(reply.body, reply.status, headers | {"Memento-Datetime": date}, reply.content_type)


def _date(stamp):
    return datetime.strptime(stamp, "%Y%m%d%H%M%S").replace(tzinfo=UTC)


def said(outcome):
    return "\n".join(line for event in outcome.events for line in event.lines)


def be_an_archive(web, copies):
    """`copies` maps a URL to its replies by timestamp."""
    archive = WebArchive(web)
    for url, replies in copies.items():
        for stamp, reply in replies.items():
            archive.add(url, stamp, reply)
    return archive
