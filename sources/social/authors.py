"""An author, as a curator names one: NAME, PLATFORM:NAME or the URL of a profile."""

import re

from ...core.errors import UsageError

_PLATFORMS = ("bluesky", "hn", "lemmy", "mastodon", "reddit", "twitter")
_NAME = re.compile(r"(?:(?!did:)([a-z]+):\s*)?(?:/?u(?:ser)?/|@)?([^\s/]+)/?", re.IGNORECASE)
_PROFILES = {
    "reddit": r"(?:\w+\.)?reddit\.com/u(?:ser)?/(?P<name>[\w-]+)",
    "hn": r"news\.ycombinator\.com/user\?id=(?P<name>[\w-]+)",
    "bluesky": r"bsky\.app/profile/(?P<name>[\w.-]+)",
    "twitter": r"(?:\w+\.)?(?:twitter|x)\.com/@?(?P<name>\w+)",
    "mastodon": r"(?P<server>[\w.-]+)/(?:@|users/)(?P<name>[\w.@-]+)",
    "lemmy": r"(?P<server>[\w.-]+)/u/(?P<name>[\w.@-]+)",
}


def named_author(text: str) -> tuple[str | None, str]:
    """The platform, if the text names one, and the name as posts carry it."""
    text = text.strip()
    for platform, profile in _PROFILES.items():
        if found := re.fullmatch(rf"(?:https?://)?{profile}/?(?:[?#].*)?", text, re.IGNORECASE):
            name, server = found["name"], found.groupdict().get("server")
            return platform, f"{name}@{server}" if server and "@" not in name else name
    if found := _NAME.fullmatch(text):
        platform = found[1] and found[1].lower()
        if (platform := "twitter" if platform == "x" else platform) in (None, *_PLATFORMS):
            return platform, found[2]
    # The run's record is kept, so this must not repeat the name.
    raise UsageError(
        "Give each --author as a name, as the URL of a profile, or as PLATFORM:NAME "
        f"with one of {', '.join(_PLATFORMS)}."
    )
