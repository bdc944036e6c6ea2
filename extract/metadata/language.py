"""A page's language: what the page declares, unless its text plainly says otherwise."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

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
_ENGLISH_WORDS = (" the ", " and ", " of ", " that ", " with ", " you ", " this ", " it ")
_CODE = re.compile(r"[{}<>=_\\|$#@]|//|\(\)")
_SAMPLE_BYTES, _FEWEST_BYTES = 300, 80
_LEAST_PROBABILITY = 0.99
# CLD3 gives these right. It lacks other languages or mistakes them for a neighbour, as Malay for Indonesian.
_TOLD_APART = "ar cs de el en es fa fi fr he hi hu it ja ko nl pl pt ro ru sv th tr uk vi zh"
_CURRENT_CODES = {"iw": "he"}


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
    """The declared language, unless the text is plainly in another: many themes always declare English."""
    opening, language = text[:600], (declared or "").partition("-")[0]
    implied, possible = _by_script(opening[:400])
    if implied:
        return declared if language in possible else implied
    if possible and language not in possible:
        declared, language = None, ""
    # Most texts are English and say so. Counting a few words costs far less than detection.
    if language == "en" and sum(map(opening.count, _ENGLISH_WORDS)) > len(opening) / 150:
        return declared
    detected = _detected(_prose_sample(text))
    if detected in (None, language) or (possible and detected not in possible):
        return declared
    return detected if not language or detected == "en" or language in _TOLD_APART.split() else declared


def _by_script(opening: str) -> tuple[str | None, list[str]]:
    """The language that a script other than Latin implies, if any, and those that are written in it."""
    if not opening.isascii() and _NOT_LATIN.search(opening):
        for script, language, written_in in _SCRIPTS:
            if sum(map(len, script.findall(opening))) > len(opening) / 5:
                return language, written_in.split()
    return None, []


def _prose_sample(text: str) -> str:
    """Pieces from all through the text, so that no one quotation decides. Code is left out."""
    step = max(len(text) // 8, 100)
    lines = (max(text[at : at + 100].split("\n"), key=len) for at in range(0, len(text), step))
    prose = [line for line in lines if not _CODE.search(line) and _has_words(line)]
    return " ".join(prose[1::2] + prose[::2])


def _has_words(line: str) -> bool:
    return len(line.split()) >= 6 or bool(_NOT_LATIN.search(line))


def _detected(sample: str) -> str | None:
    if len(data := sample.encode(errors="ignore")) < _FEWEST_BYTES:
        return None
    found = _detector().FindLanguage(data)
    # A code such as "ru-Latn" is CLD3's usual guess for text that is in no language.
    if found.probability < _LEAST_PROBABILITY or "-" in found.language:
        return None
    # In a mixture of scripts the Latin words are mostly names and code.
    if _NOT_LATIN.search(sample) and found.language == "en":
        return None
    return _CURRENT_CODES.get(found.language, found.language)


@cache
def _detector() -> Any:
    from gcld3 import NNetLanguageIdentifier

    return NNetLanguageIdentifier(0, _SAMPLE_BYTES)
