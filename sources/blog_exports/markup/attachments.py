"""Pictures that a WordPress post names by number, and captions."""

import re
from typing import NamedTuple

from .elements import figure, picture, player
from .lines import decoded
from .shortcodes import Shortcode

_PICTURE = re.compile(r"(?:<a\s[^<>]*+>\s*+)?<img\s[^<>]*+>(?:\s*+</a>)?", re.IGNORECASE)
_IS_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|bmp|tiff?|heic)(?:\?|$)", re.IGNORECASE)
_AFTER_STEM = re.compile(r"(?:-scaled|-\d++x\d++)?\.")
_IS_VIDEO = re.compile(r"\.(?:mp4|m4v|webm|ogv|mov|wmv|flv)(?:\?|$)", re.IGNORECASE)


class Attachment(NamedTuple):
    place: tuple[int, int]  # in its post's gallery
    id: str
    url: str
    alt: str
    caption: str

    @property
    def is_picture(self) -> bool:
        return _IS_PICTURE.search(self.url) is not None

    def is_shown_in(self, html: str) -> bool:
        """At any of its sizes."""
        stem = self.url.partition("://")[2].partition("?")[0].rpartition(".")[0]
        return any(_AFTER_STEM.match(rest) for rest in html.split(stem.removesuffix("-scaled") or "\0")[1:])

    def figure(self) -> str:
        if self.is_picture:
            return picture(self.url, decoded(self.alt), self.caption.strip())
        tag = "video" if _IS_VIDEO.search(self.url) else "audio"
        return figure(player(tag, self.url), self.caption.strip())


def captioned(code: Shortcode) -> str | None:
    """Early versions kept the caption in an attribute, and later ones after the picture."""
    if code.inside is None:
        return None
    shown, caption = code.inside, code.attributes().get("caption", "")
    if not caption and (found := _PICTURE.search(shown)):
        is_link_open = found[0].lower().startswith("<a") and not found[0].lower().endswith("</a>")
        shown, caption = shown[: found.end()] + "</a>" * is_link_open, shown[found.end() :]
    return figure(shown.strip(), caption.strip())
