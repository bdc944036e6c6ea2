"""What happened when a service was asked its question."""

from dataclasses import dataclass, field
from datetime import timedelta

from ...core.errors import LocalError
from ...core.models.captures import Failure
from ...sources.social.checks import Answer


@dataclass(frozen=True, slots=True, kw_only=True)
class Seen:
    """One request, and what came of it."""

    url: str
    had_login: bool = False
    failure: Failure | None = None
    detail: str = ""
    is_untrusted: bool = False  # the certificate
    tunnel_status: int | None = None
    status: int | None = None
    is_data: bool = False  # the body begins as JSON does
    is_page: bool = False
    is_bot_check: bool = False
    title: str = ""
    skew: timedelta | None = None  # how far this machine's clock is ahead of the server's


@dataclass(slots=True)
class Trial:
    """It is filled in as things happen, so it can be judged though its check never ends."""

    name: str
    setting: str = ""  # the one that names its server
    variables: tuple[str, ...] = ()  # of its platform's login
    is_login: bool = False
    gives_seeds: bool = True
    answer: Answer | None = None
    error: Exception | None = None  # with no answer either, the time ran out
    notes: list[str] = field(default_factory=list)
    seen: list[Seen] = field(default_factory=list)
    local_fault: LocalError | None = None
    urls: list[str] = field(default_factory=list)  # every one that was asked for, answered or not

    @property
    def last(self) -> Seen | None:
        return self.seen[-1] if self.seen else None
