"""The items of a WordPress export, and those among them that posts name by number."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from ....core.models.blog_exports import Damage
from ..base import Member
from ..markup.attachments import Attachment
from .elements import elements
from .parsing import markup_of, text_of
from .spill import Spill

# Early versions wrote these with no escaping at all.
_UNESCAPED = ("title", "description", "wp:comment_content", "wp:comment_author", "wp:meta_value")
_ONCE = ("link", "content:encoded", "wp:post_id", "wp:status")


def wxr_elements(member: Member, beside_items: Sequence[str] = ()) -> Iterator[Element | Damage]:
    return elements(member, "rss", (*beside_items, "item"), _UNESCAPED, once=_ONCE)


def meta_of(item: Element) -> dict[str, str]:
    return {
        text_of(each, "wp:meta_key"): text_of(each, "wp:meta_value") for each in item.findall("wp:postmeta")
    }


class FileLibrary:
    """These may come after the posts that name them, so the first question costs a pass over the file."""

    def __init__(self, member: Member) -> None:
        self._member = member
        self._files, self._blocks = Spill[Attachment](), Spill[str]()
        self._is_read = False

    def attachment(self, id: str) -> Attachment | None:
        self._read()
        return next(iter(self._files.get(id)), None)

    def attached_to(self, post: str) -> Sequence[Attachment]:
        self._read()
        return self._files.get(f"in {post}")

    def reused_block(self, id: str) -> str:
        self._read()
        return next(iter(self._blocks.get(id)), "")

    def close(self) -> None:
        self._files.close()
        self._blocks.close()

    def _read(self) -> None:
        if self._is_read:
            return
        self._is_read = True
        for item in wxr_elements(self._member):
            if isinstance(item, Damage) or text_of(item, "wp:status") not in ("publish", "inherit"):
                continue
            kind, id = text_of(item, "wp:post_type"), text_of(item, "wp:post_id")
            if kind == "wp_block" and not text_of(item, "wp:post_password"):
                self._blocks.add(id, markup_of(item, "content:encoded"))
            elif kind == "attachment" and (
                url := text_of(item, "wp:attachment_url") or text_of(item, "guid")
            ):
                place = _number(text_of(item, "wp:menu_order")), _number(id)
                alt = meta_of(item).get("_wp_attachment_image_alt", "")
                file = Attachment(place, id, url, alt, markup_of(item, "excerpt:encoded"))
                self._files.add(id, file)
                self._files.add(f"in {text_of(item, 'wp:post_parent')}", file)


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 20 else 0
