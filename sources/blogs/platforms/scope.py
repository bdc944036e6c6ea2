"""The scope of a blog on a platform, which has pages and parameters of its own on the blog's host."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ....core.urls import origin
from ..scope import Scope


@dataclass(frozen=True, slots=True, kw_only=True)
class PlatformScope(Scope):
    furniture: Sequence[re.Pattern[str]]
    needless_parameters: frozenset[str]
    is_host_shared: bool

    @property
    def has_own_sitemaps(self) -> bool:
        """Those of a shared host list all the platform's blogs."""
        return not self.is_host_shared

    def own(self, url: str) -> str | None:
        if (own := Scope.own(self, url)) is None:
            return None
        path, mark, query = own.partition("?")
        if mark and "#" not in own:
            kept = [
                pair for pair in query.split("&") if pair.partition("=")[0] not in self.needless_parameters
            ]
            own = f"{path}?{'&'.join(kept)}" if kept else path
        target = own[len(origin(own)) :]
        return None if any(pattern.search(target) for pattern in self.furniture) else own
