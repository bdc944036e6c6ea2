"""The one message that tells of all that changed in a run."""

import re
import socket
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ...core.folder import Folder
from ...core.models.recrawl import QueuedRecrawl
from ...core.privacy.redaction import redact, sites_only
from ...core.text import one_line
from ...core.wording import counted, for_shell, listed, printable
from .changes import NETWORK, STARTING, Changes, stage_of

_MOST_FAILURES, _MOST_PAGES = 3, 10
_LONGEST_LINE, _LONGEST_REASON = 400, 120
_LOST = {
    "seed": ("captured seed has died", "captured seeds have died"),
    "blog": ("blog cannot be reached", "blogs cannot be reached"),
}
_NO_STAGE = {
    STARTING: ("no job can run", "jobs can run again"),
    NETWORK: ("no site can be reached", "sites can be reached again"),
}
_MENTION = re.compile(r"(?<!\w)@(?=\w)|@(?=everyone|here)")
_NO_MARKUP = str.maketrans("<>`", "‹›'")


@dataclass(frozen=True, slots=True)
class Notification:
    title: str
    body: str
    level: str  # Apprise's type of notification
    made_at: datetime


def message_of(
    changes: Changes, folder: Folder, withheld: Container[str], now: datetime
) -> Notification | None:
    headlines, sections = [], []

    def tell(headline: str, lines: Sequence[str] = (), most: int = _MOST_PAGES) -> None:
        headlines.append(headline)
        shown = [f"- {_line(redact(line, withheld))}" for line in lines[:most]]
        more = [f"- and {len(lines) - most:,} more"] if lines[most:] else []
        sections.append(
            "\n".join([f"{headline[0].upper()}{headline[1:]}{':' if lines else '.'}", *shown, *more])
        )

    for job, failures in changes.failed.items():
        # A message cannot be taken back, and a failure may name a post or an author who is later forgotten.
        lines = [sites_only(redact(line, withheld)) for line in failures]
        tell(_NO_STAGE[job][0] if job in _NO_STAGE else f"{stage_of(job)} has failed", lines, _MOST_FAILURES)
    for kind, nouns in _LOST.items():
        if lost := [_loss(page, changes.held) for page in changes.lost if page.kind == kind]:
            tell(counted(len(lost), *nouns), lost)
    for job in changes.mended:
        tell(_NO_STAGE[job][1] if job in _NO_STAGE else f"{stage_of(job)} works again")
    for kind in ("seed", "blog"):
        if back := [_link(page.url) for page in changes.back if page.kind == kind]:
            tell(counted(len(back), f"{kind} is back", f"{kind}s are back"), back)
    if not headlines:
        return None
    level = "failure" if changes.failed else "warning" if changes.lost else "success"
    sections.append(f"{_whence(now)} For more, run there: seedloft status {for_shell(folder.root)}")
    return Notification(_title(folder, listed(headlines)), "\n\n".join(sections), level, now)


def trial_message(folder: Folder | None) -> Notification:
    now = datetime.now().astimezone()
    body = f"Seedloft can reach you here when a job starts to fail or a captured seed dies.\n\n{_whence(now)}"
    return Notification(_title(folder, "a test message"), body, "info", now)


def _title(folder: Folder | None, news: str) -> str:
    return _line(f"Seedloft, {folder.root.name}: {news}" if folder else f"Seedloft: {news}")


def _whence(now: datetime) -> str:
    return f"From {socket.gethostname()}, at {now:%Y-%m-%d %H:%M %Z}."


def _loss(page: QueuedRecrawl, held: Container[str]) -> str:
    reason = one_line(sites_only(page.problem or ""))[:_LONGEST_REASON].rstrip(".")
    kept = "Its capture is held." if page.kind == "seed" else "What was harvested is held."
    since = f", since {page.failing_since:%Y-%m-%d}" if page.failing_since else ""
    return f"{_link(page.url)} ({reason}{since}). {kept if page.url in held else 'No capture of it is held.'}"


def _link(url: str) -> str:
    return url if len(url) <= _LONGEST_LINE / 2 else sites_only(url)


def _line(text: str) -> str:
    line = printable(one_line(text))
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"


def as_sent(message: Notification, withheld: Container[str] | None) -> Notification:
    """A page may have been withheld while the message waited. With None, any page may have been."""
    body = sites_only(message.body) if withheld is None else redact(message.body, withheld)
    return replace(message, title=_as_text(message.title), body=_as_text(body))


def _as_text(text: str) -> str:
    """No mail reader or chat service finds markup in it, or someone to alert."""
    text = printable(text).translate(_NO_MARKUP).replace("](", "] (")
    return re.sub(r"\S+", lambda word: _MENTION.sub("%40" if "://" in word[0] else "@ ", word[0]), text)
