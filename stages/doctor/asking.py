"""Asking every service at once, by the code that collects and scores, and noting each request."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import closing, suppress
from contextvars import ContextVar
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import partial

from ...archive.http_messages import LOOKS_LIKE_HTML, HttpExchange, HttpHeaders, Request, decode_body
from ...core.errors import LocalError, SourceError
from ...core.markup_limits import PastLimit
from ...core.scratch import scratch_folder
from ...core.settings import Settings
from ...core.urls import hostname, origin
from ...extract.html.document import Document
from ...extract.pages.interstitials import Interstitial, find_interstitial, unparsed_title
from ...fetch.api import Api, YieldingClient
from ...fetch.client import DEFAULT_DELAY, all_of, user_agent
from ...sources.reference.archive_index import look_up
from ...sources.reference.rdap import read_index
from ...sources.social.base import Session
from ...sources.social.checks import Answer, Check, one_hit
from ...sources.social.registry import Platform, live_platforms
from .trials import Seen, Trial

SECONDS_FOR_A_SERVICE = 30
_SECONDS_FOR_A_REQUEST = 20
_LONGEST_WAIT = 5
_OPENING_BYTES = 50_000
_WELL_KNOWN_PAGE = "https://example.com/"

_trial: ContextVar[Trial] = ContextVar("trial")


async def ask_services(settings: Settings, trials: list[Trial]) -> None:
    """Adds to `trials`, which the caller may read though this never ends."""
    fetching, ranking = settings.fetch, settings.ranking
    named = [host for each in live_platforms() for host in each.named_servers(settings.collect, os.environ)]
    named += [ranking.archive_index, ranking.rdap_index, settings.capture.recover_from]
    limits = {
        "delay": DEFAULT_DELAY if fetching.delay is None else min(fetching.delay, DEFAULT_DELAY),
        "timeout": min(fetching.timeout, _SECONDS_FOR_A_REQUEST),
    }
    with scratch_folder() as scratch:
        client = _Witness(
            fetching.allowing(*filter(None, named)).model_copy(update=limits), scratch, _LONGEST_WAIT
        )
        try:
            api = Api(client)
            asked = [each for platform in live_platforms() for each in _of_platform(platform, settings, api)]
            asked += [
                (Trial(each.name, each.setting, gives_seeds=False), each) for each in _others(settings, api)
            ]
            trials += [trial for trial, _ in asked]
            await all_of(_try(trial, check) for trial, check in asked)
        finally:
            await client.close()


async def _try(trial: Trial, check: Check) -> None:
    _trial.set(trial)
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS_FOR_A_SERVICE):
            try:
                trial.answer = await check.ask()
            except Exception as error:  # one service must not stop the others
                trial.error = error


def _of_platform(platform: Platform, settings: Settings, api: Api) -> Iterator[tuple[Trial, Check]]:
    notes: list[str] = []  # those that a source gives before it is asked anything
    session = Session(
        api=api,
        settings=settings.collect,
        server=platform.server_in(settings.collect),
        user_agent=user_agent(settings.fetch.contact),
        secrets=platform.secrets_in(os.environ),
        contact=settings.fetch.contact,
        note=lambda text: (trial.notes if (trial := _trial.get(None)) else notes).append(text),
    )
    source = platform.source_class()(session)
    name = "".join(f" {letter}" if letter.isupper() else letter for letter in type(source).__name__).strip()
    setting = f"collect.{platform.name}_host" if platform.server else ""
    for check in source.checks() or [Check(name, partial(one_hit, source), setting)]:
        label = check.name if name in check.name else f"{name} ({check.name})"
        trial = Trial(label, check.setting, platform.env_vars, check.is_login, check.gives_seeds)
        trial.notes += notes
        yield trial, check
        notes.clear()


def _others(settings: Settings, api: Api) -> Iterator[Check]:
    """The services that tell about seeds. The archive's index is asked even with look-ups off."""
    ranking, capture = settings.ranking, settings.capture

    async def index() -> Answer:
        await look_up(api, ranking.archive_index, _WELL_KNOWN_PAGE)
        return Answer()

    async def copies() -> Answer:
        head, _ = await api.get_start(f"{capture.recover_from}/20200101000000id_/{_WELL_KNOWN_PAGE}", 1000)
        if head.status != 404 and not head.get("Memento-Datetime"):
            raise SourceError(
                f"{hostname(f'{capture.recover_from}/')} sent no archived copy (HTTP {head.status})"
            )
        return Answer()

    async def registries() -> Answer:
        await read_index(api, ranking.rdap_index)
        return Answer()

    if ranking.archive_index:
        yield Check("Web archive", index, "ranking.archive_index")
    if capture.recover_dead and capture.recover_from:
        yield Check("Archived copies", copies, "capture.recover_from")
    if ranking.domain_look_ups and ranking.rdap_index:
        yield Check("Domain look-ups", registries, "ranking.rdap_index")


class _Witness(YieldingClient):
    """Notes each exchange in the trial that it belongs to."""

    async def _send(self, request: Request) -> HttpExchange:
        trial = _trial.get()
        trial.urls.append(request.url)
        try:
            exchange = await super()._send(request)
        except LocalError as fault:
            trial.local_fault = fault
            raise
        trial.local_fault = None
        trial.seen.append(seen := _seen(exchange))
        if seen.is_untrusted:  # only a server's own time can tell a wrong clock from a wrong certificate
            bare = self._with_defaults(Request(f"{origin(request.url)}/robots.txt", max_bytes=1000))
            with closing(await self._transport.send(bare, verify=False)) as unverified:
                trial.seen[-1] = replace(seen, skew=unverified.head and _skew(unverified.head))
        return exchange


def _seen(exchange: HttpExchange) -> Seen:
    request, head, body = exchange.request, exchange.head, exchange.body
    seen = Seen(
        url=request.url,
        had_login=bool(request.header("Authorization")),
        failure=exchange.failure,
        detail=exchange.detail or "",
        is_untrusted=bool(exchange.certificate_fault),
        tunnel_status=exchange.tunnel_status,
    )
    if not (head and body):
        return seen
    body.seek(0)
    opening = decode_body(body.read(_OPENING_BYTES), head.get("Content-Encoding"))[:_OPENING_BYTES]
    kind, is_data = head.get("Content-Type") or "", opening.lstrip().startswith((b"{", b"["))
    seen = replace(seen, status=head.status, is_data=is_data, skew=_skew(head))
    if LOOKS_LIKE_HTML.match(opening) or ("html" in kind and opening and not is_data):
        with suppress(PastLimit):
            page = Document(request.url, opening, kind)
            is_bot_check = find_interstitial(page, head.status) == Interstitial.BOT_CHECK
            return replace(seen, is_page=True, is_bot_check=is_bot_check, title=unparsed_title(page)[:80])
    return seen


def _skew(head: HttpHeaders) -> timedelta | None:
    """None for a response from a cache, whose date may be old."""
    with suppress(ValueError, OverflowError):
        if not head.get("Age"):
            sent = parsedate_to_datetime(head.get("Date") or "")
            return datetime.now(UTC) - sent.replace(tzinfo=sent.tzinfo or UTC)
    return None
