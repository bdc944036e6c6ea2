"""Finding the response that holds a revisit's body."""

from collections.abc import Iterable

from .captures import Fetch, History


class Originals:
    """Seedloft's revisits name their original by id. Other crawlers' may give a digest alone, or nothing."""

    def __init__(self, captures: Iterable[Fetch]) -> None:
        """`captures` come oldest first."""
        self._by_id: dict[str | None, Fetch] = {}
        self._by_digest: dict[str | None, Fetch] = {}
        self._by_url: dict[str, list[Fetch]] = {}
        for capture in captures:
            if capture.record_type == "response":
                self._by_id[capture.record_id] = capture
                self._by_digest.setdefault(capture.payload_digest, capture)
                self._by_url.setdefault(capture.url, []).append(capture)

    def of(self, revisit: Fetch) -> Fetch | None:
        if named := self._by_id.get(revisit.refers_to):
            return named
        here = self._by_url.get(revisit.url, [])[::-1]
        if same := next((held for held in here if held.payload_digest == revisit.payload_digest), None):
            return same
        if revisit.status == 304:
            return next(
                (held for held in here if held.status == 200 and held.fetched_at <= revisit.fetched_at), None
            )
        return self._by_digest.get(revisit.payload_digest)

    def resolved(self, history: History) -> History | None:
        """A history that ends in another crawler's revisit, which may be of any URL or status.

        None if the revisit tells nothing, because its original is not here.
        """
        if history.latest.status not in (200, 304):
            return History(history.latest, None, history.failures)
        original = self.of(history.latest)
        return History(history.latest, original) if original and original.status == 200 else None
