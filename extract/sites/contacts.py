"""A site's postal and e-mail addresses, as one of its pages gives them."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ..html.class_names import lineage
from ..html.document import Document
from ..metadata.markup import Markup
from .postal import postal_address_in
from .text import COMMENTS, lines_of, objects, owners, text_of

_SCHEMA_PARTS = ("streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry")
_CARD_PARTS = ("street-address", "locality", "region", "postal-code", "country-name")
_MARKED_PARTS = [
    f"[itemprop~={schema}], .p-{card}, .{card}"
    for schema, card in zip(_SCHEMA_PARTS, _CARD_PARTS, strict=True)
]
_MARKED = '[itemtype$="PostalAddress"], .h-adr, .adr, .h-card:has(.p-locality)'
_OF_OTHERS = f'{COMMENTS}, .h-event, .vevent, [itemtype$="Event"], [itemtype$="Place"], blockquote'
_POSTS = "article, .hentry, .h-entry, .post, .entry"
_FOOTERS = "footer, #footer, .footer, [role=contentinfo]"
_HANDLES = 'a[href*="/@"]'  # a Mastodon account's name looks like a mailbox
_EMAIL = re.compile(
    r"(?<![\w.+@-])[a-zA-Z0-9][\w.+-]{0,63}@(?:[a-zA-Z0-9-]{1,63}\.){1,5}[a-zA-Z]{2,24}(?![\w@])"
)
_SPELLED_OUT = re.compile(r" ?[\[({](at|dot|punkt)[\])}] ?", re.IGNORECASE)
_NOT_A_MAILBOX = re.compile(r"^no-?reply@|@example\.(?:com|org|net)$|\.(?:png|jpe?g|gif|svg|webp)$", re.I)
_LONGEST_ADDRESS = 300
_MOST_CANDIDATES = 200


class Contacts:
    def __init__(self, document: Document, *, is_home: bool) -> None:
        """A home page shows posts, whose addresses are other people's."""
        self._document, self._is_home = document, is_home
        self._others = f"{_OF_OTHERS}, {_POSTS}" if is_home else _OF_OTHERS
        self._owners = list(owners(Markup(document, None), document.url))

    def postal(self) -> str | None:
        return next((text for text in self._postal() if text and len(text) <= _LONGEST_ADDRESS), None)

    def email(self) -> str | None:
        found = (mailbox for text in self._naming_mailboxes() for mailbox in _EMAIL.findall(text))
        return next((mailbox for mailbox in found if not _NOT_A_MAILBOX.search(mailbox)), None)

    def _postal(self) -> Iterator[str | None]:
        yield from (_schema_address(owner.get("address")) for owner in self._owners)
        yield from map(_marked_address, self._own(_MARKED))
        # <address> as often holds a byline, so it must read like an address too.
        yield from (postal_address_in(lines_of(node)) for node in self._own("address")[:5])
        yield postal_address_in(self._lines)

    def _naming_mailboxes(self) -> Iterator[str]:
        for owner in self._owners:
            yield from (text_of(it.get("email")) or "" for it in (owner, *objects(owner.get("contactPoint"))))
        for node in self._own('a[href^="mailto:" i]'):
            yield unquote((node.attributes.get("href") or "").partition("?")[0])
        yield from (node.text() for node in self._own("[itemprop~=email], .u-email, .vcard .email"))
        for line in self._lines:
            yield _SPELLED_OUT.sub(lambda word: "@" if word[1].lower() == "at" else ".", line)

    @cached_property
    def _lines(self) -> list[str]:
        places = self._own(_FOOTERS)[-3:] if self._is_home else self._document.tree.css("body")
        return [line for place in places for line in lines_of(place, f"{self._others}, {_HANDLES}")]

    def _own(self, selector: str) -> list[LexborNode]:
        nodes = self._document.tree.css(f":is({selector})")[:_MOST_CANDIDATES]
        return [node for node in nodes if self._foreign.isdisjoint(above.mem_id for above in lineage(node))]

    @cached_property
    def _foreign(self) -> set[int]:
        return {node.mem_id for node in self._document.tree.css(f"body :is({self._others})")}


def _schema_address(value: Any) -> str | None:
    if stated := objects(value):
        return _joined([text_of(stated[0].get(part)) for part in _SCHEMA_PARTS])
    return text_of(value)


def _marked_address(node: LexborNode) -> str | None:
    parts = (node.css_first(selector) for selector in _MARKED_PARTS)
    return _joined([part and one_line(part.attributes.get("content") or part.text()) for part in parts])


def _joined(parts: list[str | None]) -> str | None:
    """With neither street nor town, it is no address."""
    return ", ".join(dict.fromkeys(filter(None, parts))) if any(parts[:2]) else None
