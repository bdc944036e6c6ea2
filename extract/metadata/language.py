"""A post's language: what the page declares, unless the writing system says otherwise."""

import re

from selectolax.lexbor import LexborHTMLParser

_TAG = re.compile(r"\s*([A-Za-z]{2,3})(?![A-Za-z])((?:[-_]\w{2,8})*)")
_NOT_LATIN = re.compile("[\u0370-\u1dff\u3040-\ud7af]")
# Each script, the language that it gives away if any, and the languages written in it.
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
    attributes = tree.root.attributes if tree.root else {}
    declared = attributes.get("lang") or attributes.get("xml:lang")
    if not declared and (
        meta := tree.head
        and tree.head.css_first('meta[http-equiv=content-language i], [property="og:locale"]')
    ):
        declared = meta.attributes.get("content")
    match = _TAG.match(declared or "")
    return match[1].lower() + match[2].replace("_", "-") if match else None


def language_of(text: str, declared: str | None) -> str | None:
    """Many themes declare English whatever is written in them."""
    opening = text[:400]
    if not opening.isascii() and _NOT_LATIN.search(opening):
        for script, language, written_in in _SCRIPTS:
            if sum(map(len, script.findall(opening))) > len(opening) / 5:
                return declared if (declared or "").partition("-")[0] in written_in.split() else language
    return declared
