"""Reading again the comments that services keep, from the responses in the WARCs."""

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from ...core.folder import Folder
from ...core.models.captures import Fetch, History, Purpose
from ...core.models.comments import ServiceComment, ThreadReading
from ...core.urls import bare_host
from ...engine.loader import load_rows
from ...fetch.client import run_to_end
from ...fetch.offline import OfflineFetcher
from ...sources.blogs.comments.requests import Cause, Requests
from ...sources.blogs.comments.threads import SERVICES, documents_of, read_thread, thread_of, unasked
from ...store.capture_index import Timeline
from ...store.comment_threads import drop_misread_comments, named_threads
from ...store.curation.preserved import conversions

_Visits = Mapping[str, Mapping[str, dict[str, History]]]  # by host, WARC file and URL


def reread_comments(folder: Folder, blogs: Iterable[str]) -> None:
    """Every harvest's responses are read, since a comment may have vanished from the later ones."""
    if not (threads := named_threads(folder, blogs)):
        return
    visits = _visits(Timeline(folder, [Purpose.HARVEST], only_theirs=True))
    doms = {dom.url: dom for dom in sorted(conversions(folder), key=lambda dom: dom.fetched_at)}
    for _, of_blog in groupby(threads, lambda thread: thread[0]):
        readings, comments = run_to_end(_reread(folder, list(of_blog), visits, doms))
        load_rows(folder, [*comments, *readings])
        if comments:
            drop_misread_comments(folder, comments)


def _visits(timeline: Timeline) -> _Visits:
    visits: defaultdict[str, defaultdict[str, dict[str, History]]] = defaultdict(lambda: defaultdict(dict))
    for url, attempts in timeline.by_url.items():
        for past in attempts if "//" in url else ():
            visits[bare_host(url)][past.latest.warc_file][url] = past
    return visits


async def _reread(
    folder: Folder, threads: Sequence[tuple[str, str, str, Fetch]], visits: _Visits, doms: Mapping[str, Fetch]
) -> tuple[list[ThreadReading], list[ServiceComment]]:
    named = {}
    for blog, key, name, capture in threads:
        found = (
            thread_of(SERVICES[name], each) for each in documents_of(folder, capture, doms.get(capture.url))
        )
        if thread := next(filter(None, found), None):
            named[key, thread.url] = unasked(blog, key, capture), SERVICES[name], thread
    readings: list[ThreadReading] = []
    comments: list[ServiceComment] = []
    for before, service, thread in named.values():
        hosts = {bare_host(url) for url in (thread.url, thread.fallback) if url}
        for warc in sorted({warc for host in hosts for warc in visits.get(host, ())}):
            held = ChainMap(*(visits[host][warc] for host in hosts))
            requests = Requests(OfflineFetcher(folder, held, fall_back=False))
            reading, said = await read_thread(before, service, thread, requests)
            if reading.cause != Cause.UNASKED:
                readings.append(reading)
                comments += said
    return readings, sorted(comments, key=lambda comment: comment.fetched_at)
