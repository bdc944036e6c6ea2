"""Recovering single pages and files, which the live web has been asked for and has not given."""

from collections.abc import Collection
from dataclasses import dataclass

from ...core.models.captures import Fetch, Purpose
from ...core.urls import bare_host
from .fetcher import Recovery


@dataclass(frozen=True)
class GapRecovery(Recovery):
    """The robots.txt that a host gives today counts, and not an archived one; except on `dead_hosts`."""

    dead_hosts: Collection[str] = ()

    def is_outdated(self, attempt: Fetch) -> bool:
        is_todays = attempt.settled and not attempt.is_from(Purpose.RECOVER)
        if is_todays and attempt.url.endswith("/robots.txt"):
            return bare_host(attempt.url) in self.dead_hosts
        return super().is_outdated(attempt)
