"""Which captures a replay tool must not be offered. It takes the first from the page's time on."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable

from ...core.models.captures import Fetch, Purpose


def superseded(captures: Collection[Fetch], pages: Container[str], outdone: Iterable[str]) -> set[str]:
    """The ids of those that a patch has bettered, of errors for files that are held whole, and the `outdone`.

    That one of the `pages` gave an error for a time is part of its history, so only a patch supersedes that.
    """
    by_url = defaultdict[str, list[Fetch]](list)
    for capture in captures:
        if capture.status != 304:
            by_url[capture.url].append(capture)

    def supersedes(other: Fetch, capture: Fetch) -> bool:
        is_patch = other.is_from(Purpose.PATCH) and other.fetched_at > capture.fetched_at
        return _worth(other) > _worth(capture) and (is_patch or not (_worth(capture) or capture.url in pages))

    found = set(outdone)
    for held in by_url.values():
        best = max(map(_worth, held))
        worse = (capture for capture in held if _worth(capture) < best)
        found.update(each.record_id for each in worse if any(supersedes(other, each) for other in held))
    # A replay tool finds a revisit's body through the index.
    return found - {
        capture.refers_to for capture in captures if capture.url in pages and capture.record_id not in found
    }


def _worth(capture: Fetch) -> int:
    """A site may answer for a file that it lacks with a redirect or a web page."""
    if not capture.is_whole:
        return 0
    return 1 if capture.location or "html" in capture.mime else 2
