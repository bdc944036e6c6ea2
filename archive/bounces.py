"""Redirects that led back to their own URL, as when a site sets a cookie and sends the visitor round."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta

from ..core.models.captures import IMPORT, Fetch

_LONGEST_BOUNCE = timedelta(hours=1)


def without_bounces(fetches: Sequence[Fetch]) -> list[Fetch]:
    """What an index may list. A replay tool that chose such a redirect over the page would loop."""
    redirects = [fetch for fetch in fetches if fetch.location and not fetch.is_from(IMPORT)]
    leads_to: defaultdict[str, set[str]] = defaultdict(set)
    for redirect in redirects:
        leads_to[redirect.url].add(redirect.location or "")
    answers: defaultdict[str, list[Fetch]] = defaultdict(list)
    for fetch in fetches:
        if fetch.url in leads_to and fetch.status and not fetch.location:
            answers[fetch.url].append(fetch)

    def is_bounce(redirect: Fetch) -> bool:
        waits = (answer.fetched_at - redirect.fetched_at for answer in answers[redirect.url])
        is_answered = any(timedelta(0) <= wait < _LONGEST_BOUNCE for wait in waits)
        return is_answered and redirect.url in _reached_from(redirect.location or "", leads_to)

    bounces = {redirect.record_id for redirect in filter(is_bounce, redirects)}
    return [fetch for fetch in fetches if fetch.record_id not in bounces]


def _reached_from(url: str, leads_to: Mapping[str, set[str]]) -> set[str]:
    reached, waiting = {url}, [url]
    while waiting:
        further = leads_to.get(waiting.pop(), set()) - reached
        reached |= further
        waiting += further
    return reached
