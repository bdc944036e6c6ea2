"""What a redirect did with a link, as far as the two addresses show."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import unquote

from ...core.urls.identity import page_key


class Landing(Enum):
    SAME = auto()  # the landing address names the page that was asked for
    LIKELY_SAME = auto()  # nothing speaks against it
    UNSURE = auto()
    HOME = auto()
    SECTION = auto()
    ERROR = auto()
    PARKED = auto()
    GATE = auto()  # a login, consent or subscription page


_GATE_HOST = re.compile(r"(?:log[io]n|signin|accounts?|auth|sso|idp|consent|guce|myprivacy)\.[^.]+\..+")
_GATE_STEP = re.compile(
    r"(?:wp|user|service)?(?:log[io]n|sign(?:in|on|up))|auth(?:wall|orize|enticate)?|sso|oauth2?|checkpoint"
    r"|(?:cookie|privacy|gdpr|collect)?consent|cookie(?:wall|absent|s?(?:disabled|required))|gdpr|paywall"
    r"|subscribe|register|captcha|challenge|sorry|agegate|over18|(?:geo)?blocked|unsupportedbrowser"
    r"|accessdenied|(?:eu|region)?unavailable|notavailableinyour(?:region|country)"
)
_RETURN_PARAMETER = re.compile(
    r"(?:next|continue|dest(?:ination)?|goto|(?:return|redirect)\w{0,60})=(?:/|http)"
)
_ERROR_STEP = re.compile(
    r"(?:custom|error|page){0,9}(?:404|410)(?:error|page|notfound)*|(?:page|file|article|content)?notfound"
    r"|errors?(?:page)?|gone|expired|removed|missing|oops|suspendedpage|maintenance|(?:site)?closed"
)
_PARKING_HOST = re.compile(
    r"ww\d\d\..+|(?:.+\.)?(?:hugedomains|sedo|sedoparking|dan|afternic|bodis|buydomains|domainmarket)\.com"
)
_HOME_STEP = re.compile(r"[a-z]{2}(?:[-_][a-z]{2})?|(?:index|default|home(?:page)?|main|welcome)(?:\.\w+)?")
_LISTING_STEP = re.compile(r"tags?|topics?|category|categories|sections?|search")
_SECTION_STEP = re.compile(
    r"news(?:room)?|blogs?|articles|stories|posts|archives?|latest|world|local|politics|sports?|business"
    r"|opinion|health|science|tech(?:nology)?|videos|press|media|events|forums?|international|edition"
)
_VIEW_STEP = re.compile(r"amp|print|full|all|1|story|ref=.*|(?:index|default)\.\w+")
_EXTENSION = re.compile(r"\.(?:s?html?|php|aspx?|jsp|cfm|cgi)$")
_WORD = re.compile(r"[^\W\d_]{2,}")
_IDENTIFIER = re.compile(r"\d{5,}|(?<![a-z0-9])(?=[a-z]*\d+[a-z]+\d)[a-z0-9]{6,}")
_SMALL_NUMBER = re.compile(r"\b\d{1,4}\b")
_NUMBERED = re.compile(r"=\d+(?:&|$)")


@dataclass(frozen=True, slots=True)
class _Place:
    host: str
    steps: tuple[str, ...]
    query: str

    @property
    def is_home(self) -> bool:
        return all(map(_HOME_STEP.fullmatch, self.steps)) and not _NUMBERED.search(self.query)

    @property
    def is_section(self) -> bool:
        if self.identifiers or _NUMBERED.search(self.query):
            return False
        steps = [step for step in self.steps if not _HOME_STEP.fullmatch(step)]
        return all(map(_SECTION_STEP.fullmatch, steps)) or any(map(_LISTING_STEP.fullmatch, steps[-2:]))

    @property
    def identifiers(self) -> set[str]:
        return set(_IDENTIFIER.findall("/".join((*self.steps, self.query))))

    @property
    def slug(self) -> set[str]:
        """The words of the last step that reads like a headline."""
        slugs = (set(_WORD.findall(step)) for step in reversed(self.steps))
        return next((words for words in slugs if len(words) >= 3), set())

    @property
    def small_numbers(self) -> list[str]:
        return _SMALL_NUMBER.findall("".join(self.steps[-1:]))

    @property
    def words(self) -> set[str]:
        return set(_WORD.findall("/".join(self.steps)))


def landing(asked: str, landed: str) -> Landing:
    asked_key, landed_key = page_key(asked), page_key(landed)
    if asked_key == landed_key:
        return Landing.SAME
    start, end = _place(asked_key), _place(landed_key)
    return _stand_in(start, end) or _from_or_to_home(start, end) or _between_pages(start, end)


def _place(key: str) -> _Place:
    address, _, route = key.lower().partition("#")
    address, _, query = address.partition("?")
    host, *steps = f"{address}/{route.lstrip('!')}".split("/")
    return _Place(host, tuple(_EXTENSION.sub("", unquote(step)) for step in steps if step), unquote(query))


def _stand_in(start: _Place, end: _Place) -> Landing | None:
    if _PARKING_HOST.fullmatch(end.host) and not _PARKING_HOST.fullmatch(start.host):
        return Landing.PARKED
    if _is_gate(end) and not _is_gate(start):
        return Landing.GATE
    if _is_error(end) and not _is_error(start):
        return Landing.ERROR
    return None


def _is_gate(place: _Place) -> bool:
    if _GATE_HOST.fullmatch(place.host):
        return True
    named = _any_named(place.steps, _GATE_STEP) or _RETURN_PARAMETER.search(place.query) is not None
    return named and not place.slug


def _is_error(place: _Place) -> bool:
    steps = [step for step in place.steps if not _HOME_STEP.fullmatch(step)]
    # `/404` is an error page, but `/issues/404` is not.
    telling = [*steps[:1], *(step for step in steps[-1:] if not step.isdigit())]
    return _any_named(telling, _ERROR_STEP) or "aspxerrorpath=" in place.query


def _any_named(steps: Iterable[str], name: re.Pattern[str]) -> bool:
    return any(name.fullmatch(re.sub(r"[-_]", "", step)) for step in steps)


def _from_or_to_home(start: _Place, end: _Place) -> Landing | None:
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


def _is_short_link(place: _Place) -> bool:
    return len(place.steps) == 1 and len(place.host) <= 12 and place.steps[0].isalnum() and not place.query


def _between_pages(start: _Place, end: _Place) -> Landing:
    if start.steps == end.steps:
        return _same_path(start, end)
    if end.steps and start.steps[: len(end.steps)] == end.steps:
        return _shortened_path(start, end)
    if start.slug and start.steps[-1:] == end.steps[-1:]:
        return Landing.SAME
    if start.identifiers and end.identifiers:
        return _between_numbered(start, end)
    if end.is_section and not start.is_section:
        return Landing.UNSURE if _is_short_link(start) and start.host != end.host else Landing.SECTION
    if start.slug:
        return _from_headline(start, end)
    return _from_opaque(start, end)


def _between_numbered(start: _Place, end: _Place) -> Landing:
    if start.identifiers <= end.identifiers or end.identifiers <= start.identifiers:
        return Landing.SAME
    if start.slug:
        return _from_headline(start, end)
    return Landing.UNSURE if start.host == end.host and not end.slug else _from_opaque(start, end)


def _from_opaque(start: _Place, end: _Place) -> Landing:
    """From an address that says nothing of its page, such as a short link or `/?p=12`."""
    if start.host == end.host:
        return Landing.LIKELY_SAME
    # A headline at the top of a site may be a notice, as `/we-have-moved` is.
    if end.identifiers or (end.slug and len(end.steps) > 1):
        return Landing.SAME
    is_vague = start.identifiers and not end.slug and not _is_short_link(start)
    return Landing.UNSURE if is_vague else Landing.LIKELY_SAME


def _same_path(start: _Place, end: _Place) -> Landing:
    lost = set(filter(None, start.query.split("&"))) - set(end.query.split("&"))
    if not lost:
        return Landing.SAME
    if any(map(_NUMBERED.search, lost)):
        return Landing.UNSURE if end.query or end.slug else Landing.SECTION
    return Landing.LIKELY_SAME if end.slug or end.identifiers else Landing.UNSURE


def _shortened_path(start: _Place, end: _Place) -> Landing:
    if all(map(_VIEW_STEP.fullmatch, start.steps[len(end.steps) :])) and not end.is_section:
        return Landing.LIKELY_SAME
    if end.identifiers and end.identifiers >= start.identifiers:
        return Landing.LIKELY_SAME
    return Landing.UNSURE if end.query else Landing.SECTION


def _from_headline(start: _Place, end: _Place) -> Landing:
    kept = len(start.slug & end.words) / len(start.slug)
    if start.small_numbers and end.small_numbers and start.small_numbers != end.small_numbers:
        return Landing.UNSURE  # part 1 and part 2
    if kept > 0.5 and not (end.slug and len(end.slug & start.words) <= len(end.slug) / 2):
        return Landing.SAME if kept == 1 else Landing.LIKELY_SAME
    return Landing.UNSURE if kept or end.slug or end.identifiers or end.query else Landing.SECTION
