"""Finding a postal address in plain lines: a street with a number, and soon after it a postcode."""

import re
from collections.abc import Sequence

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


def postal_address_in(lines: Sequence[str]) -> str | None:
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
