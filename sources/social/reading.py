"""What a platform's module offers so that its saved files can be read."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from ...core.models.social import Post


class Reading(NamedTuple):
    """What one JSON value held."""

    posts: Sequence[Post] = ()
    skipped: int = 0  # entries that should have been posts
    refusal: str | None = None  # the service's words, if it sent an error instead


class Platform(Protocol):
    def read(self, value: Any, whole_file: bool) -> Reading | None:
        """None if the value is not this platform's. `whole_file` says that the file holds no other."""
        ...
