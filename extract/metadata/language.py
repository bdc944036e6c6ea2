"""A page's language: what the page declares, unless the writing system says otherwise."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

_TAG = re.compile(r"\s*([A-Za-z]{2,3})(?![A-Za-z])((?:[-_]\w{2,8})*)")
_IN_META = 'meta[http-equiv=content-language i], [property="og:locale"]'
_NOT_LATIN = re.compile("[\u0370-\u1dff\u3040-\ud7af]")
# Each script, the language that it implies if any, and the languages written in it.
_SCRIPTS = [
    (re.compile("[\u3040-\u30ff]+"), "ja", "ja"),
    (re.compile("[\uac00-\ud7af]+"), "ko", "ko"),
    (re.compile("[\u4e00-\u9fff]+"), "zh", "zh ja yue"),
    (re.compile("[\u0e00-\u0e7f]+"), "th", "th"),
    (re.compile("[\u0370-\u03ff]+"), "el", "el"),
    (re.compile("[\u0590-\u05ff]+"), "he", "he yi"),
    (re.compile("[\u0600-\u06ff]+"), None, "ar fa ur ps ku ckb ug sd"),
    (re.compile("[\u0400-\u04ff]+"), None, "ru uk be bg sr mk kk ky mn tg tt"),
]


def declared_language(tree: LexborHTMLParser) -> str | None:
    """The first usable language tag, such as "pt-BR"."""
    for declared in _declarations(tree):
        if (match := _TAG.match(declared or "")) and match[1].lower() != "und":
            return match[1].lower() + match[2].replace("_", "-")
    return None


def _declarations(tree: LexborHTMLParser) -> Iterator[str | None]:
    attributes = tree.root.attributes if tree.root else {}
    yield from (attributes.get("lang"), attributes.get("xml:lang"))
    for meta in tree.head.css(_IN_META) if tree.head else ():
        yield meta.attributes.get("content")


def language_of(text: str, declared: str | None) -> str | None:
    """The declared language, unless the text's script rules it out: many themes always declare English."""
    opening = text[:400]
    if not opening.isascii() and _NOT_LATIN.search(opening):
        for script, language, written_in in _SCRIPTS:
            if sum(map(len, script.findall(opening))) > len(opening) / 5:
                return declared if (declared or "").partition("-")[0] in written_in.split() else language
    return declared
