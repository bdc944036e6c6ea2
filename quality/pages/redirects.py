"""Where a redirect led, judged only from the URL asked for and the final URL."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import unquote

from ...core.urls.identity import page_key


class Landing(Enum):
    SAME = auto()  # the final URL names the page that was asked for
    LIKELY_SAME = auto()  # nothing speaks against it
    UNSURE = auto()
    HOME = auto()
    SECTION = auto()
    ERROR = auto()
    PARKED = auto()
    GATE = auto()  # a login, consent or subscription page


_GATE_HOST = re.compile(r"(?:log[io]n|signin|accounts?|auth|sso|idp|consent|guce|myprivacy)\.[^.]+\..+")
_GATE_SEGMENT = re.compile(
    r"(?:wp|user|service)?(?:log[io]n|sign(?:in|on|up))|auth(?:wall|orize|enticate)?|sso|oauth2?|checkpoint"
    r"|(?:cookie|privacy|gdpr|collect)?consent|cookie(?:wall|absent|s?(?:disabled|required))|gdpr|paywall"
    r"|subscribe|register|captcha|challenge|sorry|agegate|over18|(?:geo)?blocked|unsupportedbrowser"
    r"|accessdenied|(?:eu|region)?unavailable|notavailableinyour(?:region|country)"
)
_RETURN_PARAMETER = re.compile(
    r"(?:next|continue|dest(?:ination)?|goto|(?:return|redirect)\w{0,60})=(?:/|http)"
)
_ERROR_SEGMENT = re.compile(
    r"(?:custom|error|page){0,9}(?:404|410)(?:error|page|notfound)*|(?:page|file|article|content)?notfound"
    r"|errors?(?:page)?|gone|expired|removed|missing|oops|suspendedpage|maintenance|(?:site)?closed"
)
_PARKING_HOST = re.compile(
    r"ww\d\d\..+|(?:.+\.)?(?:hugedomains|sedo|sedoparking|dan|afternic|bodis|buydomains|domainmarket)\.com"
)
_HOME_SEGMENT = re.compile(
    r"[a-z]{2}(?:[-_][a-z]{2})?|(?:index|default|home(?:page)?|main|welcome)(?:\.\w+)?"
)
_LISTING_SEGMENT = re.compile(r"tags?|topics?|category|categories|sections?|search")
_SECTION_SEGMENT = re.compile(
    r"news(?:room)?|blogs?|articles|stories|posts|archives?|latest|world|local|politics|sports?|business"
    r"|opinion|health|science|tech(?:nology)?|videos|press|media|events|forums?|international|edition"
)
_VIEW_SEGMENT = re.compile(r"amp|print|full|all|1|story|ref=.*|(?:index|default)\.\w+")
_EXTENSION = re.compile(r"\.(?:s?html?|php|aspx?|jsp|cfm|cgi)$")
_WORD = re.compile(r"[^\W\d_]{2,}")
_IDENTIFIER = re.compile(r"\d{5,}|(?<![a-z0-9])(?=[a-z]*\d+[a-z]+\d)[a-z0-9]{6,}")
_SMALL_NUMBER = re.compile(r"\b\d{1,4}\b")
_NUMBERED = re.compile(r"=\d+(?:&|$)")


@dataclass(frozen=True, slots=True)
class _Url:
    host: str
    segments: tuple[str, ...]
    query: str

    @property
    def is_home(self) -> bool:
        return all(map(_HOME_SEGMENT.fullmatch, self.segments)) and not _NUMBERED.search(self.query)

    @property
    def is_section(self) -> bool:
        if self.identifiers or _NUMBERED.search(self.query):
            return False
        segments = [segment for segment in self.segments if not _HOME_SEGMENT.fullmatch(segment)]
        return all(map(_SECTION_SEGMENT.fullmatch, segments)) or any(
            map(_LISTING_SEGMENT.fullmatch, segments[-2:])
        )

    @property
    def identifiers(self) -> set[str]:
        return set(_IDENTIFIER.findall("/".join((*self.segments, self.query))))

    @property
    def slug(self) -> set[str]:
        """The words of the last path segment that reads like a headline."""
        slugs = (set(_WORD.findall(segment)) for segment in reversed(self.segments))
        return next((words for words in slugs if len(words) >= 3), set())

    @property
    def small_numbers(self) -> list[str]:
        return _SMALL_NUMBER.findall("".join(self.segments[-1:]))

    @property
    def words(self) -> set[str]:
        return set(_WORD.findall("/".join(self.segments)))


def landing(asked: str, landed: str) -> Landing:
    asked_key, landed_key = page_key(asked), page_key(landed)
    if asked_key == landed_key:
        return Landing.SAME
    start, end = _parsed(asked_key), _parsed(landed_key)
    return _stand_in(start, end) or _from_or_to_home(start, end) or _between_pages(start, end)


def _parsed(key: str) -> _Url:
    url, _, route = key.lower().partition("#")
    url, _, query = url.partition("?")
    host, *segments = f"{url}/{route.lstrip('!')}".split("/")
    return _Url(
        host, tuple(_EXTENSION.sub("", unquote(segment)) for segment in segments if segment), unquote(query)
    )


def _stand_in(start: _Url, end: _Url) -> Landing | None:
    if _PARKING_HOST.fullmatch(end.host) and not _PARKING_HOST.fullmatch(start.host):
        return Landing.PARKED
    if _is_gate(end) and not _is_gate(start):
        return Landing.GATE
    if _is_error(end) and not _is_error(start):
        return Landing.ERROR
    return None


def _is_gate(url: _Url) -> bool:
    if _GATE_HOST.fullmatch(url.host):
        return True
    named = _any_named(url.segments, _GATE_SEGMENT) or _RETURN_PARAMETER.search(url.query) is not None
    return named and not url.slug


def _is_error(url: _Url) -> bool:
    segments = [segment for segment in url.segments if not _HOME_SEGMENT.fullmatch(segment)]
    # `/404` is an error page, but `/issues/404` is not.
    telling = [*segments[:1], *(segment for segment in segments[-1:] if not segment.isdigit())]
    return _any_named(telling, _ERROR_SEGMENT) or "aspxerrorpath=" in url.query


def _any_named(segments: Iterable[str], name: re.Pattern[str]) -> bool:
    return any(name.fullmatch(re.sub(r"[-_]", "", segment)) for segment in segments)


def _from_or_to_home(start: _Url, end: _Url) -> Landing | None:
    same_name = _site_name(start.host) == _site_name(end.host)
    if start.is_home and (same_name or not _is_short_link(start)):
        # Many sites are folded into one owner's, and some front pages lead to the newest post.
        return Landing.LIKELY_SAME if same_name and not (end.slug or end.identifiers) else Landing.UNSURE
    if end.is_home and not end.identifiers:
        # A short link may have been made for a home page, or for an article that now leads there.
        return Landing.UNSURE if _is_short_link(start) and not same_name else Landing.HOME
    return None


def _site_name(host: str) -> str:
    return host.partition(".")[0] if host[:1].isalpha() else host


def _is_short_link(url: _Url) -> bool:
    return len(url.segments) == 1 and len(url.host) <= 12 and url.segments[0].isalnum() and not url.query


def _between_pages(start: _Url, end: _Url) -> Landing:
    if start.segments == end.segments:
        return _same_path(start, end)
    if end.segments and start.segments[: len(end.segments)] == end.segments:
        return _shortened_path(start, end)
    if start.slug and start.segments[-1:] == end.segments[-1:]:
        return Landing.SAME
    if start.identifiers and end.identifiers:
        return _between_numbered(start, end)
    if end.is_section and not start.is_section:
        return Landing.UNSURE if _is_short_link(start) and start.host != end.host else Landing.SECTION
    if start.slug:
        return _from_headline(start, end)
    return _from_opaque(start, end)


def _between_numbered(start: _Url, end: _Url) -> Landing:
    if start.identifiers <= end.identifiers or end.identifiers <= start.identifiers:
        return Landing.SAME
    if start.slug:
        return _from_headline(start, end)
    return Landing.UNSURE if start.host == end.host and not end.slug else _from_opaque(start, end)


def _from_opaque(start: _Url, end: _Url) -> Landing:
    """From a URL that says nothing of its page, such as a short link or `/?p=12`."""
    if start.host == end.host:
        return Landing.LIKELY_SAME
    # A slug directly under the root may be a notice, as `/we-have-moved` is.
    if end.identifiers or (end.slug and len(end.segments) > 1):
        return Landing.SAME
    is_vague = start.identifiers and not end.slug and not _is_short_link(start)
    return Landing.UNSURE if is_vague else Landing.LIKELY_SAME


def _same_path(start: _Url, end: _Url) -> Landing:
    lost = set(filter(None, start.query.split("&"))) - set(end.query.split("&"))
    if not lost:
        return Landing.SAME
    if any(map(_NUMBERED.search, lost)):
        return Landing.UNSURE if end.query or end.slug else Landing.SECTION
    return Landing.LIKELY_SAME if end.slug or end.identifiers else Landing.UNSURE


def _shortened_path(start: _Url, end: _Url) -> Landing:
    if all(map(_VIEW_SEGMENT.fullmatch, start.segments[len(end.segments) :])) and not end.is_section:
        return Landing.LIKELY_SAME
    if end.identifiers and end.identifiers >= start.identifiers:
        return Landing.LIKELY_SAME
    return Landing.UNSURE if end.query else Landing.SECTION


def _from_headline(start: _Url, end: _Url) -> Landing:
    kept = len(start.slug & end.words) / len(start.slug)
    if start.small_numbers and end.small_numbers and start.small_numbers != end.small_numbers:
        return Landing.UNSURE  # part 1 and part 2
    if kept > 0.5 and not (end.slug and len(end.slug & start.words) <= len(end.slug) / 2):
        return Landing.SAME if kept == 1 else Landing.LIKELY_SAME
    return Landing.UNSURE if kept or end.slug or end.identifiers or end.query else Landing.SECTION
