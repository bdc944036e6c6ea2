"""A collection's settings, and the values that each may take."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from ..errors import UsageError
from ..models.genres import GenreSettings
from ..models.social import Window
from ..patterns import is_in_url, mistake_in
from ..text import one_line
from ..urls import typed_url
from .schedules import read_schedule, zone_named


def _printable(text: str) -> str:
    if not text.isprintable():
        raise ValueError("it must be one line of plain text")
    return text.strip()


def _base_url(text: str) -> str:
    """A service's URL, with a scheme and no final slash. Empty switches the service off."""
    if text.strip() and not typed_url(text):
        raise ValueError('it must be a URL, or "" to do without the service')
    return (typed_url(text) or "").rstrip("/")


def _sites(sites: tuple[str, ...]) -> tuple[str, ...]:
    for site in sites:
        if not typed_url(site) or "*" in site or "," in site or len(site.split()) > 1:
            raise ValueError(f'“{site}” is not one site; list them as ["example.org", "example.net/blog/"]')
    return sites


def _patterns(patterns: tuple[str, ...]) -> tuple[str, ...]:
    for pattern in patterns:
        if pattern.startswith("re:") and (mistake := mistake_in(pattern[3:])):
            raise ValueError(f"{pattern} is not a regular expression ({mistake})")
        if is_in_url(pattern, ""):
            raise ValueError(f"“{pattern}” would exclude every URL")
    return patterns


def parse_day(value: Any, *, last: bool) -> Any:
    """A year or a month stands for its first day, or for its last."""
    if value is None or isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    if not (parts := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?))?(?:[-/.](\d\d?))?", str(value).strip())):
        raise ValueError("write a date as 2024-03-17, 2024-03 or 2024")
    year, month = int(parts[1]), int(parts[2] or (12 if last else 1))
    return date(year, month, int(parts[3] or (monthrange(year, month)[1] if last else 1)))


def _schedule(value: Any) -> str:
    text = "never" if value is False else f"daily at {value:%H:%M}" if isinstance(value, time) else str(value)
    read_schedule(text)
    return one_line(text) or "never"


def _span(value: Any) -> timedelta:
    if isinstance(value, timedelta) or str(value).strip() == "0":
        return value if isinstance(value, timedelta) else timedelta(0)
    with suppress(ValueError):
        if isinstance(span := read_schedule(str(value)), timedelta):
            return span
    raise ValueError('write a length of time between "10 seconds" and "1 year", such as "6 hours"; or 0')


# People write one item without brackets.
TextList = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
RenderMode = Literal["auto", "always", "never"]
_BaseUrl = Annotated[str, AfterValidator(_base_url)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Dated(_Section):
    since: Annotated[date | None, BeforeValidator(partial(parse_day, last=False))] = None
    until: Annotated[date | None, BeforeValidator(partial(parse_day, last=True))] = None

    @field_validator("until")
    @classmethod
    def _not_before_since(cls, until: date | None, others: ValidationInfo) -> date | None:
        if until and (since := others.data.get("since")) and until < since:
            raise ValueError(f"it is before `since`, which is {since}")
        return until

    def with_options(self, **options: Any) -> Self:
        """These settings, with a command's options in place of some."""
        given = {name: value for name, value in options.items() if value is not None}
        try:
            return self.model_validate(self.model_dump() | given)
        except ValidationError as error:
            fault = error.errors()[0]
            raise UsageError(f"--{str(fault['loc'][0]).replace('_', '-')} {cannot_be(fault)}") from None


class SourceSpec(Dated):
    """A file, a thread's URL or a search, with the options that it was collected with."""

    source: str
    limit: int | None = Field(default=None, ge=1)
    match: TextList = ()
    subreddits: TextList = ()

    @property
    def key(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def as_setting(self) -> str | dict[str, Any]:
        options = self.model_dump(exclude_defaults=True, exclude={"source"})
        listed = {name: list(value) if isinstance(value, tuple) else value for name, value in options.items()}
        return {"source": self.source, **listed} if options else self.source

    def window(self, usual_limit: int | None = None) -> Window:
        """The wanted dates and limit. Days are in UTC, and `until` is included."""
        since = self.since and datetime.combine(self.since, time.min, UTC)
        last_day = self.until and min(self.until, date(9999, 1, 1))
        until = last_day and datetime.combine(last_day + timedelta(days=1), time.min, UTC)
        return Window(since=since, until=until, limit=self.limit or usual_limit)


def _source_specs(value: Any) -> Any:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list):
        return items
    return [{"source": item} if isinstance(item, str) else item for item in items]


class FetchSettings(_Section):
    contact: Annotated[str, AfterValidator(_printable)] = ""
    delay: float | None = Field(None, ge=0)
    timeout: float = Field(120, gt=0)
    max_megabytes: float = Field(100, gt=0)
    allow_hosts: TextList = ()
    connections: int = Field(100, ge=1)
    workers: int = Field(0, ge=0)
    cluster: Annotated[str, AfterValidator(_printable)] = ""
    ignore_robots: bool = False
    ignore_robots_on: Annotated[TextList, AfterValidator(_sites)] = ()
    cookies: Annotated[str, AfterValidator(_printable)] = ""
    warc_megabytes: float = Field(1000, gt=0)
    render: RenderMode = "auto"
    browser: Annotated[str, AfterValidator(_printable)] = ""
    browsers: int = Field(2, ge=1)
    page_seconds: float = Field(90, gt=0)
    page_requests: int = Field(1000, ge=1)
    page_megabytes: float = Field(2000, gt=0)

    def allowing(self, *urls: str) -> Self:
        """These settings, with more hosts allowed past the SSRF guard because the curator named them."""
        return self.model_copy(update={"allow_hosts": (*self.allow_hosts, *urls)})


class CollectSettings(_Section):
    """Also takes `NAME_host` for any other platform that has a `server` in sources/social/registry.py."""

    model_config = ConfigDict(extra="allow")

    limit: int = Field(100, ge=1)
    active_days: float = Field(7, ge=0)
    follow_links: bool = True
    seed_look_ups: int = Field(20, ge=0)
    subreddits: TextList = ()
    arctic_shift: _BaseUrl = "https://arctic-shift.photon-reddit.com"
    pullpush: _BaseUrl = "https://api.pullpush.io"
    mastodon_host: _BaseUrl = "https://mastodon.social"
    lemmy_host: _BaseUrl = "https://lemmy.world"
    wikipedia_language: str = Field("en", pattern=r"^[a-z]+(-[a-z]+)*$")

    @model_validator(mode="after")
    def _validate_servers(self) -> Self:
        """Each `NAME_host` must be a URL, and any other extra name is refused as usual."""
        if extra := self.model_extra:
            hosts: dict[str, Any] = {name: _BaseUrl for name in extra if re.fullmatch(r"[a-z]+_host", name)}
            extra.update(create_model("Servers", __base__=_Section, **hosts).model_validate(extra))
        return self


class AboutSettings(_Section):
    description: str = ""
    include: TextList = ()
    exclude: TextList = ()
    examples: TextList = ()
    wikipedia: str = ""
    find_wikipedia: bool = True
    wider_subject: str = ""
    place: str = ""
    began: Annotated[date | None, BeforeValidator(partial(parse_day, last=False))] = None


class RankingSettings(_Section):
    profile: str = "balanced"
    weights: dict[str, Annotated[float, Field(ge=0)]] = {}
    flip: TextList = ()
    combine: Literal["mean", "norm"] = "mean"
    variety: float = Field(1, ge=0, le=5)
    learn: bool = True
    domain_table: str = ""
    archive_look_ups: int = Field(0, ge=0)
    archive_index: _BaseUrl = "https://web.archive.org/cdx/search/cdx"
    site_profiles: int = Field(20, ge=0)
    domain_look_ups: int = Field(0, ge=0)
    rdap_index: _BaseUrl = "https://data.iana.org/rdap/dns.json"


class CaptureSettings(_Section):
    top: int = Field(0, ge=0)
    min_score: float | None = Field(None, ge=0, le=1)
    max_pages: int = Field(1000, ge=0)
    recover_dead: bool = False
    recover_from: _BaseUrl = "https://web.archive.org/web"


class HarvestSettings(Dated):
    exclude: Annotated[TextList, AfterValidator(_patterns)] = ()
    max_pages: int = Field(200_000, ge=1)
    max_megabytes: float = Field(0, ge=0)
    recheck_share: float = Field(0.02, ge=0, le=1)
    all_markup: bool = False
    accepted_blogs: bool = False


class ReplaySettings(_Section):
    viewer: Annotated[str, AfterValidator(_printable)] = ""


class ScheduleSettings(_Section):
    collect: Annotated[str, BeforeValidator(_schedule)] = "every 6 hours"
    capture: Annotated[str, BeforeValidator(_schedule)] = "every 6 hours"
    harvest: Annotated[str, BeforeValidator(_schedule)] = "every 6 hours"
    verify: Annotated[str, BeforeValidator(_schedule)] = "every 30 days"
    timezone: Annotated[str, AfterValidator(zone_named)] = ""


class NotifySettings(_Section):
    targets: TextList = ()


class RevisitSettings(_Section):
    shortest: Annotated[timedelta, BeforeValidator(_span)] = timedelta(hours=6)
    longest: Annotated[timedelta, BeforeValidator(_span)] = timedelta(days=14)

    @field_validator("longest")
    @classmethod
    def _not_below_shortest(cls, longest: timedelta, others: ValidationInfo) -> timedelta:
        if longest < others.data.get("shortest", longest):
            raise ValueError("it is less than `shortest`, so lower that too")
        return longest


class Settings(_Section):
    topic: str = ""
    sources: Annotated[tuple[SourceSpec, ...], BeforeValidator(_source_specs)] = ()
    blogs: TextList = ()
    about: AboutSettings = AboutSettings.model_validate({})
    ranking: RankingSettings = RankingSettings.model_validate({})
    genres: GenreSettings = GenreSettings()
    fetch: FetchSettings = FetchSettings.model_validate({})
    collect: CollectSettings = CollectSettings.model_validate({})
    capture: CaptureSettings = CaptureSettings.model_validate({})
    harvest: HarvestSettings = HarvestSettings.model_validate({})
    replay: ReplaySettings = ReplaySettings()
    revisit: RevisitSettings = RevisitSettings.model_validate({})
    schedule: ScheduleSettings = ScheduleSettings.model_validate({})
    notify: NotifySettings = NotifySettings()


def cannot_be(fault: ErrorDetails) -> str:
    wanted = fault["msg"].removeprefix("Value error, ").replace("Input", "it").replace("tuple", "list")
    value = fault["input"]
    shown = list(value) if isinstance(value, tuple) else str(value) if isinstance(value, date) else value
    return f"cannot be {shown!r}: {wanted.partition(', unable')[0]}."
