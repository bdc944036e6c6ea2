"""Whom to tell, and sending one message through Apprise.

Any part of an Apprise URL may be a secret, so a target is named only by where it was given.
"""

import logging
import os
import re
import threading
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from io import StringIO
from typing import TYPE_CHECKING, cast
from urllib.parse import unquote

from ...core.decoding import decode_saved
from ...core.errors import SeedloftError, UsageError
from ...core.folder import Folder
from ...core.privacy.redaction import without_passwords
from ...core.text import one_line
from .messages import Notification, as_sent, trial_message

if TYPE_CHECKING:
    from apprise import Apprise

VARIABLE = "SEEDLOFT_NOTIFY"
LONGEST_WAIT = 20  # seconds, for one message to one target

_SETTING = "notify.targets"
_VARIABLE_NAME = re.compile(rf"\$?\{{?({VARIABLE}\w*+)\}}?")
# A comma parts two URLs only before a scheme, since it also parts one URL's recipients.
_BETWEEN_URLS = re.compile(r"\s|,(?=[a-zA-Z][a-zA-Z0-9]{0,30}+://)")
_BEFORE_HEADING = re.compile(r"^(?=\[)", re.MULTILINE)
_SHORTEST_SECRET = 4
_EXAMPLES = (
    "Write mailtos://USER:PASSWORD@HOST?to=ADDRESS for mail, or jsons://HOST/PATH for a webhook, with any "
    "space, #, / or ? in a value percent-encoded. https://appriseit.com/services/ has the others."
)


@dataclass(frozen=True, slots=True)
class Target:
    label: str
    url: str = field(repr=False)

    @property
    def key(self) -> str:
        return sha256(self.url.encode(errors="replace")).hexdigest()[:8]


def named_targets(folder: Folder | None) -> tuple[list[Target], list[str]]:
    """The targets in the environment and in the settings, and a sentence for each that cannot be used."""
    given, mistakes = _in_variable(VARIABLE), []
    entries = _in_settings(folder) if folder else []
    for number, entry in enumerate(entries, 1):
        label = f"target {number} in {_SETTING}"
        if name := _VARIABLE_NAME.fullmatch(entry):
            given += (held := _in_variable(name[1]))
            if not held:
                mistakes.append(f"{_SETTING} names the variable {name[1]}, which is not set.")
        elif without_passwords(entry) != entry:
            mistakes.append(
                f"Seedloft keeps no password in {Folder.settings}, and {label} has one. "
                f"Put that URL in the environment variable {VARIABLE}."
            )
        else:
            given.append(Target(label, entry))
    targets = {}
    for target in given:
        if service := next(iter(_apprise(target)), None):
            targets.setdefault(target.url, Target(f"{target.label} ({service.service_name})", target.url))
        else:
            mistakes.append(f"Apprise cannot read {target.label}. {_EXAMPLES}")
    return list(targets.values()), mistakes


def check_targets(folder: Folder) -> None:
    if mistakes := named_targets(folder)[1]:
        raise UsageError("\n".join(mistakes))


def _in_variable(name: str) -> list[Target]:
    urls = filter(None, (url.strip(",") for url in _BETWEEN_URLS.split(os.environ.get(name, ""))))
    return [Target(f"target {number} in {name}", url) for number, url in enumerate(urls, 1)]


def _in_settings(folder: Folder) -> list[str]:
    """Read apart from the other settings, since a mistake among those is something to tell of."""
    with suppress(OSError, SeedloftError):
        text = decode_saved(folder.settings.read_bytes())
        for part in (text, *_BEFORE_HEADING.split(text)):
            with suppress(tomllib.TOMLDecodeError):
                match tomllib.loads(part):
                    case {"notify": {"targets": str() | list() as listed}}:
                        entries = [listed] if isinstance(listed, str) else listed
                        return [entry for each in entries if (entry := str(each).strip())]
    return []


def _apprise(target: Target) -> "Apprise":
    """It is empty if the URL cannot be used."""
    from apprise import Apprise, AppriseAsset, LogCapture, OverflowMode

    logging.getLogger("apprise").propagate = False  # its log quotes URLs, and Prefect would store it
    # With a time limit of its own, Apprise sends from threads that the process must wait for as it ends.
    asset = AppriseAsset(
        app_id="Seedloft", app_desc="Seedloft", image_url_mask="", async_mode=False, service_timeout=0
    )
    sender = Apprise(asset=asset)
    with LogCapture(level=logging.WARNING, fmt="%(levelname)s") as log:
        service = Apprise.instantiate(target.url, asset)
        # Apprise only warns of a part that it drops, such as a mistyped recipient.
        if service and "WARNING" not in cast(StringIO, log).getvalue().splitlines():
            if service.overflow_mode == OverflowMode.UPSTREAM:
                service.overflow_mode = (
                    OverflowMode.TRUNCATE
                )  # a chat service refuses a long message for good
            sender.add(service)
    return sender


def send(target: Target, message: Notification) -> str | None:
    """None if it was delivered, or else why not. It never raises, or takes over `LONGEST_WAIT`."""
    problems: list[str | None] = [f"it did not respond in {LONGEST_WAIT} seconds"]
    sender = _apprise(target)

    def deliver() -> None:
        try:
            result = sender.notify(message.body, message.title, message.level, body_format="text")
            said = next((entry.message for entry in result.logs()), "it did not take the message")
            problems.append(None if result else _without_secrets(said, target.url))
        except Exception as error:
            problems.append(type(error).__name__)

    thread = threading.Thread(target=deliver, daemon=True)
    thread.start()
    thread.join(LONGEST_WAIT)
    return problems[-1]


def send_test(target: Target, folder: Folder | None) -> str | None:
    return send(target, as_sent(trial_message(folder), ()))


def _without_secrets(text: str, url: str) -> str:
    rest = url.partition("://")[2]
    parts = {part for spelling in (rest, unquote(rest)) for part in re.split("[/:@?&=,#]", spelling)}
    for part in sorted(parts, key=len, reverse=True):
        if len(part) >= _SHORTEST_SECRET:
            text = text.replace(part, "…").replace(part.lower(), "…")
    return one_line(text)[:200].rstrip(".")
