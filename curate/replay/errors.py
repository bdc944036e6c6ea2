"""Why a page is not replayed."""

from ...core.errors import SeedloftError


class NotShown(SeedloftError):
    """A page is withheld, or is not held. Only the terminal is told the `commands` that bear on that."""

    def __init__(self, in_browser: str, commands: str = "") -> None:
        super().__init__(f"{in_browser} {commands}".strip())
        self.in_browser = in_browser


class OnlyInFeed(NotShown):
    def __init__(self, title: str, text: str) -> None:
        super().__init__(
            "This post is held only as an export or the blog's feed gave it. "
            "There is no capture of its own page."
        )
        self.title, self.text = title, text
