"""Pictures that a WordPress post names by number, and captions."""

import re
from html import escape
from typing import NamedTuple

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
        url = escape(self.url)
        if self.is_picture:
            return _figure(f'<img src="{url}" alt="{escape(decoded(self.alt))}">', self.caption)
        tag = "video" if _IS_VIDEO.search(self.url) else "audio"
        return _figure(f'<{tag} controls src="{url}"></{tag}>', self.caption)


def captioned(code: Shortcode) -> str | None:
    """Early versions kept the caption in an attribute, and later ones after the picture."""
    if code.inside is None:
        return None
    if caption := code.attributes().get("caption"):
        return _figure(code.inside, caption)
    if not (picture := _PICTURE.search(code.inside)):
        return _figure(code.inside, "")
    is_link_open = picture[0].lower().startswith("<a") and not picture[0].lower().endswith("</a>")
    return _figure(code.inside[: picture.end()] + "</a>" * is_link_open, code.inside[picture.end() :])


def _figure(content: str, caption: str) -> str:
    caption = caption.strip()
    return f"<figure>{content.strip()}{caption and f'<figcaption>{caption}</figcaption>'}</figure>"
