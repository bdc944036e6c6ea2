"""The small questions by which `doctor` learns whether a platform's services work."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from ...core.models.social import Window

if TYPE_CHECKING:
    from .base import Source

_COMMON_WORD = "news"


class Answer(NamedTuple):
    detail: str = ""  # a phrase, such as "version 4 of the API"
    newest: datetime | None = None  # for an archive, the time of its newest post


class Check(NamedTuple):
    name: str  # of the service, as in "Arctic Shift"
    ask: Callable[[], Awaitable[Answer]]  # raises SourceError if the service does not work
    setting: str = ""  # the setting that names its server, as in "collect.arctic_shift"
    is_login: bool = False  # whether it tries the platform's `env_vars`, and nothing else
    gives_seeds: bool = True  # whether a topic can be collected with this service alone


async def one_hit(source: "Source") -> Answer:
    """Search as `collect` does for a topic, and stop at the first hit."""
    await anext(source.search(source.topic_query(_COMMON_WORD), Window(limit=1)), None)
    return Answer()
