"""A site's postal and e-mail addresses, as one of its pages gives them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ..html.class_names import lineage
from ..html.document import Document
from ..metadata.markup import Markup, objects
from .text import COMMENTS, lines_of, owners, text_of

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

_LONGEST_PART = 70
_MOST_PARTS = 5
_PARTS = re.compile(r"(?:(?<!\s)\s+)?[,|·•]\s*|\s[-–—]\s")
_LABEL = re.compile(r"^[^:：\d]{2,30}[:：]\s*")
_STREET = re.compile(
    r"\b(?:st(?:reet)?|r(?:oa)?d|ave?(?:nue|nida|inguda)?|b(?:ou)?le?v(?:ar)?d|lane|drive|dr|way|place|plaza"
    r"|square|court|highway|hwy|parkway|terrace|p\.? ?o\.? box|postfach|postbus|rue|quai|chemin|allée|impasse"
    r"|calle|carrer|paseo|rua|praça|via|viale|piazza|corso|ul|ulica|aleja)\b"
    r"|(?:stra(?:ß|ss)e|str|weg|platz|allee|gasse|damm|ufer|ring|markt|straat|laan|gracht|plein|kade"
    r"|gatan?|vägen|veien|vej|gade|katu)\b|^(?:am|an der|im|auf dem) \w",
    re.IGNORECASE,
)
_TOWN = r"[^\W\d_a-z][^\d:@]{1,35}"
_POSTCODE = re.compile(
    rf"(?:[A-Z]{{1,2}}-)?(?:\d{{4,5}}|\d{{4}} ?[A-Z]{{2}}|\d\d-\d{{3}}|\d{{4,5}}-\d{{3}}|\d{{3}} \d\d)"
    rf" {_TOWN}"
    rf"|{_TOWN} (?:\d{{5}}(?:-\d{{4}})?|[A-Z]\d[A-Z] ?\d[A-Z]\d)\.?"  # the United States, Canada
    rf"|(?:{_TOWN} )?(?:[A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z]{{2}}|(?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT) \d{{4}})\.?"
    r"|(?:CEP:? )?\d{5}-\d{3}"
)
_WHOLE_LINE = re.compile(
    r"〒 ?\d{3}-\d{4} ?\S{2,3}[都道府県]\S{3,50}"
    r"|(?<=地址[:：]) ?\S{0,10}[省市]\S{2,40}[号號]\S{0,15}"
    r"|\b\d{6}, (?:[^,]{2,30}, ){1,3}(?:ул\.|улица|пр-т|проспект|пер\.) ?[^,]{2,40}, (?:д\. ?)?\d+\w?"
)
# Legal notices also give the addresses of hosting firms, regulators and the makers of trackers.
_ANOTHER_PARTY = re.compile(
    r"h[ée]berg|\bhost(?:ing|er|ed)\b|aufsicht|schlichtung|supervisory|google|facebook|automattic|github",
    re.IGNORECASE,
)


class Contacts:
    def __init__(self, document: Document, *, is_home: bool) -> None:
        """On a home page, posts are skipped: the addresses in them are other people's."""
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


def postal_address_in(lines: Sequence[str]) -> str | None:
    """In plain lines: a street with a number, and soon after it a postcode."""
    parts = [part for line in lines for part in _PARTS.split(line) if part]
    for at, part in enumerate(parts):
        if len(part) > _LONGEST_PART or not _STREET.search(street := _LABEL.sub("", part)):
            continue
        address = _up_to_postcode([street, *parts[at + 1 : at + _MOST_PARTS]])
        if address and not _ANOTHER_PARTY.search(" ".join(parts[max(0, at - 3) : at + 1])):
            return address
    return next((match[0].strip() for line in lines if (match := _WHOLE_LINE.search(line))), None)


def _up_to_postcode(parts: list[str]) -> str | None:
    if not (re.search(r"\d", parts[0]) or "".join(parts[1:2]).isdecimal()):
        return None
    for at, part in enumerate(parts[1:], 1):
        if _POSTCODE.fullmatch(part):
            return ", ".join(parts[: at + 1]).rstrip(".")
        if len(part) > _LONGEST_PART:
            break
    return None
