"""Attempts to fetch a URL, as the WARCs record them."""

import re
import string
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from urllib.parse import quote

SEEDS = "seeds"
IMPORT = "import"  # the purpose of the WARCs that hold other crawlers' records
EXPORT_URN = "urn:export:"  # before the URL of a post that is held as its owner's export gave it
EARLIER_COPY = "earlier copy"  # stored: the `detail` of a copy that was taken beside its URL's latest
_METHOD_IN_URL = re.compile(r"[?&]__wb_method=[A-Z]+(?:&|$)")
_LONGEST_BACK_OFF = timedelta(days=64)


class Purpose(StrEnum):
    """Why a WARC file was written. The value begins the file's name, so it must never change."""

    SCORE = "score"
    CAPTURE = "capture"
    RECAPTURE = "recapture"
    HARVEST = "harvest"
    REQUISITES = "requisites"
    RECORDS = "records"
    SITES = "sites"
    REFERENCE = "background"
    TEACH = "teach"
    PATCH = "patch"
    IMPORT = "import"  # other crawlers' records
    RECOVER = "recover"  # a web archive's copies
    EXPORT = "export"  # what is kept of owners' exports

    @property
    def reuses(self) -> tuple["Purpose", ...]:
        """The purposes whose captures a job with this one starts from."""
        return (self, *_ALSO_REUSED.get(self, ()))


# A browser fetches requisites during the job that fetches pages, so the two jobs share what they hold.
_PAGES = (Purpose.IMPORT, Purpose.HARVEST, Purpose.CAPTURE, Purpose.RECAPTURE)
_FILES = (Purpose.REQUISITES, Purpose.PATCH)
# Only jobs that read the WARCs or a web archive see recovered copies, which say nothing of the live web.
_ALSO_REUSED = {
    Purpose.CAPTURE: (Purpose.SCORE, *_FILES),
    Purpose.RECAPTURE: (Purpose.SCORE, Purpose.CAPTURE, *_FILES),
    Purpose.HARVEST: (Purpose.IMPORT, Purpose.RECOVER, *_FILES),
    Purpose.REQUISITES: (*_PAGES, Purpose.PATCH, Purpose.RECOVER),
    Purpose.PATCH: (*_PAGES, Purpose.SCORE, Purpose.RECORDS, Purpose.REQUISITES, Purpose.RECOVER),
    Purpose.RECOVER: (*_PAGES, *_FILES),
    Purpose.RECORDS: (Purpose.HARVEST, Purpose.RECOVER),
    Purpose.SITES: (Purpose.SCORE, Purpose.CAPTURE, Purpose.HARVEST, Purpose.RECOVER),
    Purpose.REFERENCE: (Purpose.SCORE,),
}


class Failure(StrEnum):
    """Why there is no usable response."""

    DNS = "dns"
    CONNECT = "connect"
    TLS = "tls"
    TIMEOUT = "timeout"
    DISCONNECT = "disconnect"
    PROXY = "proxy"
    ROBOTS = "robots"
    PRIVATE_ADDRESS = "private-address"
    REDIRECT_LOOP = "redirect-loop"
    BACKOFF = "backoff"
    NOARCHIVE = "noarchive"
    TOO_LARGE = "too-large"
    TOO_COMPLEX = "too-complex"
    WITHHELD = "withheld"
    ACTION = "action"  # a link that would change something, such as logging out
    NOT_ARCHIVED = "not-archived"  # a web archive has no good copy
    ERROR = "error"


@dataclass(frozen=True, kw_only=True)  # no slots: they make thousands of these slow to pickle
class Fetch:
    """A response or revisit record; a metadata record of a failure or of provenance; or a conversion record.

    A conversion holds a page's rendered DOM. It has no status, and its `detail` says what scripts added.
    """

    record_id: str
    record_type: str
    url: str
    fetched_at: datetime
    warc_file: str
    warc_offset: int
    warc_length: int
    status: int | None = None
    content_type: str | None = None
    payload_digest: str | None = None
    location: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    refers_to: str | None = None
    truncated: str | None = None
    failure: str | None = None
    detail: str | None = None
    robots: str | None = None  # what its robots tags say, such as "noarchive nofollow"
    retry_after: float | None = None  # seconds
    recovered_from: str | None = None  # the web archive's copy that it stands for
    restricted: bool | None = None  # true if it was fetched with the curator's login
    certificate_fault: str | None = None  # why the server's certificate was not trusted

    @property
    def mime(self) -> str:
        return (self.content_type or "").partition(";")[0].partition(",")[0].strip().lower()

    @property
    def is_conversion(self) -> bool:
        return self.record_type == "conversion"

    def is_from(self, *purposes: str) -> bool:
        """A WARC's name begins with the purpose for which it was made."""
        return self.warc_file.partition("-")[0] in purposes

    @property
    def is_earlier_copy(self) -> bool:
        return self.detail == EARLIER_COPY and self.recovered_from is not None

    @property
    def order(self) -> tuple[datetime, bool, int]:
        """Sorts attempts as they were made. A copy has its own date, so its WARC's name tells its place."""
        if not self.is_from(Purpose.RECOVER):
            return self.fetched_at, True, self.warc_offset
        begun = datetime.strptime(self.warc_file.split("-")[1], "%Y%m%d%H%M%S").replace(tzinfo=UTC)
        return begun.replace(microsecond=999_999), self.failure is None, self.warc_offset

    @property
    def succeeded(self) -> bool:
        return self.failure is None and self.status is not None and self.status < 400

    @property
    def is_whole(self) -> bool:
        return self.succeeded and not self.truncated

    @property
    def settled(self) -> bool:
        """Whether asking again soon would get the same response."""
        if self.failure or self.status is None:
            return self.failure in (Failure.TOO_LARGE, Failure.TOO_COMPLEX, Failure.NOT_ARCHIVED)
        return self.status < 500 and self.status not in (408, 429)


@dataclass(frozen=True)
class History:
    """What earlier runs know of one URL."""

    latest: Fetch
    original: Fetch | None = None  # holds the body of the last whole 200 response
    failures: int = 0  # attempts since the last success
    paused_until: datetime | None = None  # when the last Retry-After ends
    conversion: Fetch | None = None  # the DOM from the last time that the page was rendered
    copies: tuple[Fetch, ...] = ()  # the whole 200 responses that were recovered from a web archive

    def after(self, fetch: Fetch) -> "History":
        is_copy = fetch.recovered_from and fetch.status == 200 and fetch.is_whole
        copies = (*self.copies, fetch) if is_copy else self.copies
        if fetch.is_earlier_copy:
            return replace(self, copies=copies)
        if fetch.is_conversion:
            # A route is never requested, so it has only conversions. A 404 that scripts fill is no failure.
            latest = fetch if self.latest.is_conversion else self.latest
            return replace(
                self, latest=latest, conversion=fetch, failures=0 if fetch.detail else self.failures
            )
        is_original = fetch.record_type == "response" and fetch.status == 200
        original = fetch if is_original and not (fetch.truncated or fetch.failure) else self.original
        failures = 0 if fetch.succeeded else self.failures + 1
        paused_until = fetch.fetched_at + timedelta(seconds=fetch.retry_after) if fetch.retry_after else None
        return History(fetch, original, failures, paused_until or self.paused_until, self.conversion, copies)

    @property
    def readable(self) -> Fetch | None:
        """The newest record to read the page from: its DOM, if scripts added to it, or else its HTML."""
        dom, html = self.conversion, self.original
        return dom if dom and dom.detail and (html is None or html.fetched_at <= dom.fetched_at) else html

    def retry_is_due(self, now: datetime) -> bool:
        """A passing fault is tried again at once, twice; after that the wait doubles from a day."""
        if self.latest.succeeded:
            return False
        doublings = self.failures - (1 if self.latest.settled else 3)
        if doublings < 0:
            return True
        return now - self.latest.fetched_at >= min(timedelta(days=2 ** min(doublings, 9)), _LONGEST_BACK_OFF)


@dataclass(frozen=True, slots=True)
class WarcFile:
    name: str
    bytes: int
    sha256: str


class Role(StrEnum):
    """How a page uses a requisite that is not simply an embedded file."""

    FRAME = "frame"
    STREAM = "stream"  # a playlist of audio or video, or a part of one
    LINK = "link"  # a file that the page links to, such as a document or a full-size picture


@dataclass(frozen=True, slots=True, kw_only=True)
class Requisites:
    """What a page needs in order to replay, or what one of its requisites needs in turn.

    `owner` is a blog, or SEEDS.
    """

    owner: str
    url: str
    needs: tuple[str, ...]
    problem: str | None = None  # why the page itself could not be captured
    roles: dict[str, Role] = field(default_factory=dict)  # by URL
    alternatives: tuple[tuple[str, ...], ...] = ()  # each has the sizes or formats of one picture or font


@dataclass(frozen=True, slots=True, kw_only=True)
class Provenance:
    """Why a seed was captured."""

    seed: str
    chosen_by: str
    score: float | None
    rank: int | None
    first_shared_at: datetime | None
    shared_in: tuple[str, ...]  # salted hashes of the posts' ids


def indexed_url(url: str, method: str, body: bytes | None) -> str:
    """The URL that a response is indexed by. As in pywb, only a plain GET has the URL itself."""
    if method == "GET" and body is None:
        return url
    key = f"{url}{'&' if '?' in url else '?'}__wb_method={percent_encoded(method.encode())}"
    return key if body is None else f"{key}&{percent_encoded(body)}"


def target_url(indexed: str) -> str:
    """Where the request went: the reverse of `indexed_url`."""
    return _METHOD_IN_URL.split(indexed, 1)[0]


def percent_encoded(data: bytes) -> str:
    """Escape all but printable ASCII. Escapes are left alone, so encoding twice changes nothing."""
    return quote(data, safe=string.punctuation)
