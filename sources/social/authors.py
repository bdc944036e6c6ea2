"""An author, as a curator names one: NAME, PLATFORM:NAME or the URL of a profile."""

import re

from ...core.errors import UsageError
from .registry import PLATFORMS, platform_named

_NAME = re.compile(r"(?:(?!did:)([a-z]+):\s*)?(?:/?u(?:ser)?/|@)?([^\s/]+)/?", re.IGNORECASE)
# Federated platforms come last, since their patterns match any host.
_PROFILES = {
    platform.name: platform.profile_url
    for platform in sorted(PLATFORMS, key=lambda platform: bool(platform.server))
    if platform.profile_url
}


def named_author(text: str) -> tuple[str | None, str]:
    """The platform, if the text names one, and the name as posts carry it."""
    text = text.strip()
    for platform, profile in _PROFILES.items():
        if found := re.fullmatch(rf"(?:https?://)?{profile}/?(?:[?#].*)?", text, re.IGNORECASE):
            name, server = found["name"], found.groupdict().get("server")
            return platform, f"{name}@{server}" if server and "@" not in name else name
    if found := _NAME.fullmatch(text):
        if not found[1]:
            return None, found[2]
        if named := platform_named(found[1].lower()):
            return named.name, found[2]
    # The message is stored with the run, so it must not repeat the name that is to be forgotten.
    raise UsageError(
        "Give each --author as a name, as the URL of a profile, or as PLATFORM:NAME "
        f"with one of {', '.join(sorted(_PROFILES))}."
    )
