"""Every social platform. To add one, write its module in platforms/ and add a line to PLATFORMS.

Code is named as "module:name" and imported on first use, so that listing the platforms is cheap and
reading a saved file loads no HTTP client.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ...core.errors import UsageError

if TYPE_CHECKING:
    from ...core.settings import CollectSettings
    from .base import Reader, Source


@dataclass(frozen=True)
class Platform:
    name: str  # begins its posts' ids and its searches, as in `hn:flood`
    reader: str = ""  # a `Reader` function, for its saved JSON
    source: str = ""  # a `Source` class, to collect from it live
    env_vars: tuple[str, ...] = ()  # the variables of its login. One that ends in _HOST names a server
    profile_url: str = ""  # a pattern for an author's page, with the groups `name` and perhaps `server`
    server: str = ""  # if it is federated, the default of its setting `collect.NAME_host`
    url_settings: tuple[str, ...] = ()  # other settings under [collect] that name servers for it
    aliases: tuple[str, ...] = ()
    saved_as: str = "its posts saved as JSON"  # what to suggest, if it has no `source`

    def source_class(self) -> "type[Source]":
        return _load(self.source)

    def server_in(self, settings: "CollectSettings") -> str:
        return getattr(settings, f"{self.name}_host", self.server)

    def secrets_in(self, environment: Mapping[str, str]) -> dict[str, str]:
        return {name: environment.get(name, "").strip() for name in self.env_vars}

    def named_servers(self, settings: "CollectSettings", environment: Mapping[str, str]) -> list[str]:
        """The servers that the curator chose for it, which may be on their own network."""
        named = [self.server_in(settings), *(getattr(settings, name) for name in self.url_settings)]
        named += [value for name, value in self.secrets_in(environment).items() if name.endswith("_HOST")]
        return [server for server in named if server]


# A saved JSON value goes to the first reader that recognises it. Reddit's accepts the most, so keep it last.
PLATFORMS = [
    Platform("wikipedia", ".wikipedia:read", ".wikipedia:Wikipedia"),
    Platform(
        "hn",
        ".hn:read",
        ".hn_api:HackerNews",
        profile_url=r"news\.ycombinator\.com/user\?id=(?P<name>[\w-]+)",
    ),
    Platform(
        "bluesky",
        ".bluesky:read",
        ".bluesky_api:Bluesky",
        env_vars=("BLUESKY_HANDLE", "BLUESKY_APP_PASSWORD", "BLUESKY_HOST"),
        profile_url=r"bsky\.app/profile/(?P<name>[\w.-]+)",
    ),
    Platform(
        "mastodon",
        ".mastodon:read",
        ".mastodon_api:Mastodon",
        env_vars=("MASTODON_TOKEN", "MASTODON_HOST"),
        profile_url=r"(?P<server>[\w.-]+)/(?:@|users/)(?P<name>[\w.@-]+)",
        server="https://mastodon.social",
    ),
    Platform(
        "lemmy",
        ".lemmy:read",
        ".lemmy_api:Lemmy",
        env_vars=("LEMMY_TOKEN", "LEMMY_HOST"),
        profile_url=r"(?P<server>[\w.-]+)/u/(?P<name>[\w.@-]+)",
        server="https://lemmy.world",
    ),
    Platform(
        "twitter",
        ".twitter:read",
        profile_url=r"(?:\w+\.)?(?:twitter|x)\.com/@?(?P<name>\w+)",
        aliases=("x",),
        saved_as="a twarc file or an account's archive",
    ),
    Platform(
        "reddit",
        ".reddit.shapes:read",
        ".reddit.source:Reddit",
        env_vars=("REDDIT_CLIENT_ID", "REDDIT_CLIENT_SECRET"),
        profile_url=r"(?:\w+\.)?reddit\.com/u(?:ser)?/(?P<name>[\w-]+)",
        url_settings=("arctic_shift", "pullpush"),
    ),
]


def platform_named(name: str) -> Platform | None:
    return next((platform for platform in PLATFORMS if name in (platform.name, *platform.aliases)), None)


def live_platforms() -> list[Platform]:
    return [platform for platform in PLATFORMS if platform.source]


def readers() -> "list[Reader]":
    return [_load(platform.reader) for platform in PLATFORMS if platform.reader]


def check_server_settings(settings: "CollectSettings") -> None:
    """core/ cannot see the platforms, so it accepts any `NAME_host`. This refuses those of no platform."""
    known = [f"{platform.name}_host" for platform in PLATFORMS if platform.server]
    for name in settings.model_extra or ():
        if name not in known:
            raise UsageError(
                f"collection.toml: there is no setting `collect.{name}`. Use one of: {', '.join(known)}."
            )


def _load(reference: str) -> Any:
    """A module's name that begins with a dot is relative to platforms/."""
    module, _, name = reference.partition(":")
    return getattr(import_module(module, f"{__package__}.platforms"), name)
