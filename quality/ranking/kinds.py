"""The kinds of source that a seed is. They spread the ranking and filter exports."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from ...core.models.genres import Genre
from ...core.models.seeds import Candidate, SourceKind
from ...core.urls import hostname, path_of, shared_domain
from ..geo.event_place import is_near, site_place
from ..geo.places import find_place
from ..publishers import is_personal_page, publisher_of

Kinds = dict[SourceKind, str]  # with the reason for each; the first is the most telling

_HOSTING = {
    SourceKind.VIDEO: """bilibili.com dailymotion.com odysee.com rumble.com streamable.com tiktok.com
        twitch.tv vimeo.com youtu.be youtube.com""",
    SourceKind.DOCUMENT: "documentcloud.org issuu.com scribd.com slideshare.net",
    SourceKind.PERSONAL: """blogspot.com bsky.app dreamwidth.org facebook.com github.io instagram.com
        livejournal.com medium.com neocities.org substack.com threads.net tumblr.com twitter.com typepad.com
        wordpress.com x.com""",
}
_PLATFORMS = {domain: kind for kind, domains in _HOSTING.items() for domain in domains.split()}
_VIDEO = re.compile(r"^(?:videos?\.|v\.redd\.it/)|/videos?/|\.(?:mp4|webm|mov|m4v)$")
_DOCUMENT = re.compile(r"^docs\.google\.com/|\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|epub)$")
_DOCUMENT_TYPE = re.compile(r"pdf|msword|officedocument|opendocument|ms-excel|ms-powerpoint|text/csv")
_DOI = re.compile(r"/10\.\d{4,9}/")
_STORY = re.compile(r"^news\.|/(?:news|story|stories|articles?)/|/(?:19|20)\d\d[/-](?:\d\d?|[a-z]{3})[/-]")
# Files are kept in folders named by date too, and forums have boards called news.
_NO_STORY = re.compile(r"\.(?:jpe?g|png|gif|webp|svg|pdf|mp[34])$|^(?:[a-z]{1,9}\.)?reddit\.com/")
_UNKNOWN: Kinds = {SourceKind.OTHER: "nothing shows what kind of source it is"}


def source_kinds(seeds: Sequence[Candidate], place: str, addresses: Mapping[str, str]) -> list[Kinds]:
    """`place` is the event's, and `addresses` has the postal addresses of some sites."""
    event = find_place(place)

    @cache
    def locality(site: str) -> str | None:
        found = event and site_place(site, addresses.get(site, ""), event)
        return f"{found[1]} {found[0].name}" if event and found and is_near(found[0], event) else None

    def kinds_of(seed: Candidate) -> Kinds:
        kinds: Kinds = {}
        for kind, reason in _signs(seed, locality(seed.site)):
            kinds.setdefault(kind, reason)
        return kinds or _UNKNOWN

    return list(map(kinds_of, seeds))


def _signs(seed: Candidate, locality: str | None) -> Iterator[tuple[SourceKind, str]]:
    host = hostname(seed.url).removeprefix("www.")
    address, media_type = host + path_of(seed.url).lower(), seed.content_type or ""
    if publisher := publisher_of(seed.url):
        yield publisher
    if seed.stated_kind:
        yield SourceKind(seed.stated_kind), "its markup says so"
    if _DOI.search(address):
        yield SourceKind.RESEARCH, "its URL has a DOI"
    if media_type.startswith("video/") or _VIDEO.search(address):
        yield SourceKind.VIDEO, "its URL or media type is a video's"
    if _DOCUMENT_TYPE.search(media_type) or _DOCUMENT.search(address):
        yield SourceKind.DOCUMENT, "its URL or media type is a document's"
    if locality:
        yield SourceKind.LOCAL, locality
    # A ministry's news is not the press, and a laboratory's blog is not one person's.
    if not publisher and (found := _platform(host) or _press_or_person(seed, address)):
        yield found


@lru_cache(maxsize=4096)
def _platform(host: str) -> tuple[SourceKind, str] | None:
    domain = shared_domain(host)
    return (_PLATFORMS[domain], f"it is on {domain}") if domain in _PLATFORMS else None


def _press_or_person(seed: Candidate, address: str) -> tuple[SourceKind, str] | None:
    if is_personal_page(seed.url):
        return SourceKind.PERSONAL, "it is in one person's folder"
    if seed.genre == Genre.BLOG:
        return SourceKind.PERSONAL, "its site is a blog"
    if seed.genre == Genre.NEWS:
        return SourceKind.NEWS, "its site is a news site"
    if seed.genre in (None, Genre.OTHER) and _STORY.search(address) and not _NO_STORY.search(address):
        return SourceKind.NEWS, "its URL is shaped like a news story's"
    return None
