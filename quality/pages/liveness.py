"""Whether a seed is still there, judged from how its fetch ended and from the URL that it redirected to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import unquote

from ...core.models.seeds import Liveness
from ...core.privacy.withholding import WITHHELD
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


@dataclass(frozen=True, slots=True)
class Verdict:
    liveness: Liveness
    detail: str
    same_page: bool  # whether the redirects ended at the same page, so that seeds which end there are merged


_FAILURES = {
    "dns": (Liveness.DEAD, "the host's name was not found"),
    "connect": (Liveness.UNREACHABLE, "the host did not accept a connection"),
    "tls": (Liveness.UNREACHABLE, "no secure connection could be made"),
    "timeout": (Liveness.UNREACHABLE, "the host did not answer in time"),
    "disconnect": (Liveness.UNREACHABLE, "the host broke off its answer"),
    "proxy": (Liveness.UNREACHABLE, "the proxy did not pass the request on"),
    "redirect-loop": (Liveness.UNREACHABLE, "the redirects never end"),
    "robots": (Liveness.BLOCKED, "robots.txt does not allow fetching it"),
    "private-address": (Liveness.BLOCKED, "it is at a private address, which was not fetched"),
    "withheld": (Liveness.BLOCKED, WITHHELD),
    "noarchive": (Liveness.BLOCKED, "the page tells Seedloft not to archive it"),
    "backoff": (Liveness.BLOCKED, "not fetched while its host is being left to rest"),
}
_OTHER_FAILURE = (Liveness.UNREACHABLE, "the request failed")
_STAND_INS = {
    Landing.HOME: (Liveness.SOFT_404, "redirects to a home page"),
    Landing.SECTION: (Liveness.SOFT_404, "redirects to a section page"),
    Landing.ERROR: (Liveness.SOFT_404, "redirects to an error page"),
    Landing.PARKED: (Liveness.PARKED, "redirects to a parked domain"),
    Landing.GATE: (Liveness.BLOCKED, "redirects to a login or consent page"),
}
_GONE = frozenset({404, 410})
# 999 is LinkedIn's refusal; 405, 406, 412 and 418 are what firewalls give to robots.
_REFUSED = frozenset({401, 402, 403, 405, 406, 412, 418, 429, 451, 999})
# The interstitials that a browser gets past, as `extract` names them. A script-only page counts as live.
_SCRIPT_ONLY, _BOT_CHECK = "script-only page", "bot check"

_GATE_HOST = re.compile(r"(?:log[io]n|signin|accounts?|auth|sso|idp|consent|guce|myprivacy)\.[^.]+\..+")
_GATE_SEGMENT = re.compile(
    r"(?:wp|user|service)?(?:log[io]n|sign(?:in|on|up))|auth(?:interstitial|orize|enticate)?|sso|oauth2?|checkpoint"
    r"|(?:cookie|privacy|gdpr|collect)?consent|cookie(?:interstitial|absent|s?(?:disabled|required))|gdpr|paywall"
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


def judge(
    *,
    asked: str,
    landed: str,
    status: int | None,
    failure: str | None,
    interstitial: str | None,
    says_not_found: bool,
) -> Verdict:
    """`asked` is the URL fetched, and `landed` is where its redirects ended."""
    place = landing(asked, landed)
    if trouble := _trouble(status, failure, interstitial, says_not_found):
        # There is no page to check, so merge only if the final URL plainly names the same page.
        return Verdict(*trouble, same_page=place is Landing.SAME)
    if place in _STAND_INS:
        return Verdict(*_STAND_INS[place], same_page=False)
    detail = f"HTTP {status}, a {interstitial}" if interstitial else f"HTTP {status}"
    if place is Landing.UNSURE:
        return Verdict(Liveness.LIVE, f"{detail}, after a redirect to what may be another page", False)
    return Verdict(Liveness.LIVE, detail, same_page=True)


def hidden_without_browser(detail: str | None) -> bool:
    """Whether a stored `Verdict.detail` names an interstitial that a browser gets past. No column says so."""
    return any(name in (detail or "") for name in (_SCRIPT_ONLY, _BOT_CHECK))


def _trouble(
    status: int | None, failure: str | None, interstitial: str | None, says_not_found: bool
) -> tuple[Liveness, str] | None:
    if failure or status is None:
        return _FAILURES.get(failure or "", _OTHER_FAILURE)
    if status in _GONE:
        return Liveness.DEAD, f"HTTP {status}"
    if interstitial and interstitial != _SCRIPT_ONLY:
        return Liveness.BLOCKED, f"a {interstitial} hides the page"
    if status in _REFUSED:
        return Liveness.BLOCKED, f"HTTP {status}"
    if not (200 <= status < 300 or status == 304):
        return Liveness.UNREACHABLE, f"HTTP {status}"
    if says_not_found:
        return Liveness.SOFT_404, "the page says that it was not found"
    return None


@dataclass(frozen=True, slots=True)
class _Url:
    host: str
    segments: tuple[str, ...]
    query: str

    @property
    def site_name(self) -> str:
        return self.host.partition(".")[0] if self.host[:1].isalpha() else self.host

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
    if _PARKING_HOST.fullmatch(end.host) and not _PARKING_HOST.fullmatch(start.host):
        return Landing.PARKED
    if _is_gate(end) and not _is_gate(start):
        return Landing.GATE
    if _is_error(end) and not _is_error(start):
        return Landing.ERROR
    return _from_or_to_home(start, end) or _between_pages(start, end)


def _parsed(key: str) -> _Url:
    url, _, route = key.lower().partition("#")
    url, _, query = url.partition("?")
    host, *segments = f"{url}/{route.lstrip('!')}".split("/")
    return _Url(
        host, tuple(_EXTENSION.sub("", unquote(segment)) for segment in segments if segment), unquote(query)
    )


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
    same_name = start.site_name == end.site_name
    if start.is_home and (same_name or not _is_short_link(start)):
        # Many sites are folded into one owner's, and some front pages lead to the newest post.
        return Landing.LIKELY_SAME if same_name and not (end.slug or end.identifiers) else Landing.UNSURE
    if end.is_home and not end.identifiers:
        # A short link may have been made for a home page, or for an article that now leads there.
        return Landing.UNSURE if _is_short_link(start) and not same_name else Landing.HOME
    return None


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
        if start.identifiers <= end.identifiers or end.identifiers <= start.identifiers:
            return Landing.SAME
        if start.host == end.host and not (start.slug or end.slug):
            return Landing.UNSURE
    if end.is_section and not start.is_section:
        return Landing.UNSURE if _is_short_link(start) and start.host != end.host else Landing.SECTION
    return _from_headline(start, end) if start.slug else _from_opaque(start, end)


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
