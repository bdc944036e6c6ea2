"""Going from what pages need to what that needs in turn, within limits. No I/O."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...core.models.captures import Requisites, Role
from ...core.urls.trackers import is_tracker

DEEPEST_NEED = 12  # a chain of modules is often longer than one of style sheets
DEEPEST_FRAME = 3
MOST_FRAMES_IN_FRAME = 10
MOST_BELOW_ONE = 2000  # of the files that one of a page's requisites leads to

Key = tuple[str, str]  # an owner and a URL


class Need(NamedTuple):
    owner: str
    url: str
    page: str  # the page or frame in which it is used
    referrer: str  # that page, or the style sheet or script that names it
    role: Role | None = None
    is_read: bool = False  # whether it has a row of its own
    is_possible: bool = False  # a link that is needed only if it proves to be a file
    is_own: bool = False  # whether a possible file is linked by a URL of the page's own site
    depth: int = 0
    frames: int = 0  # how many frames lie between it and the owner's page

    @property
    def key(self) -> Key:
        return self.owner, self.url


def further(need: Need, row: Requisites, url: str | None = None) -> Iterator[Need]:
    """Those of the row's needs that are within the limits. `url` is where the need's redirects ended."""
    url, is_frame, inner_frames = url or need.url, need.role == Role.FRAME, 0
    page, frames = url if is_frame else need.page, need.frames + is_frame
    for inner in row.needs if need.depth < DEEPEST_NEED else ():
        role = row.roles.get(inner)
        if role == Role.FRAME and not is_tracker(inner):
            inner_frames += 1
            if frames >= DEEPEST_FRAME or inner_frames > MOST_FRAMES_IN_FRAME:
                continue
        yield Need(need.owner, inner, page, url, role, depth=need.depth + 1, frames=frames)


def is_stream(need: Need, rows: Mapping[Key, Requisites]) -> bool:
    row = rows.get(need.key)
    return need.role == Role.STREAM or (row is not None and row.roles.get(row.url) == Role.STREAM)


def known_below(first: Need, rows: Mapping[Key, Requisites], seen: set[Key]) -> Iterator[Need]:
    """What the rows say that `first` leads to, nearest first. A stream is fetched as one, and not entered."""
    waiting, count = deque([first]), 0
    while waiting:
        need = waiting.popleft()
        if need.key not in rows or need.role == Role.LINK or is_stream(need, rows):
            continue
        for inner in further(need, rows[need.key]):
            if (count := count + 1) > MOST_BELOW_ONE:
                return
            if inner.key not in seen:
                seen.add(inner.key)
                waiting.append(inner._replace(is_read=inner.key in rows))
                yield waiting[-1]
