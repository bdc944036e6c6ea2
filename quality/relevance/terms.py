"""Turning text and URLs into comparable terms, in any script and with no language model."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import unquote

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, whose words are not set apart by spaces alone.
_HAN = "\u3400-\u9fff"
_UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc{_HAN}\uac00-\ud7af"
# `\w` leaves out the vowel signs of Indic scripts.
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_TOKEN = re.compile(rf"[{_UNSPACED}]+|(?:[^\W\d_{_UNSPACED}]|[{_INDIC}])+|\d+")
_ASCII_TOKEN = re.compile(r"[a-z]+|[0-9]+")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_IS_HAN = re.compile(f"[{_HAN}]")
# Accents, and Hebrew and Arabic vowel points: URLs and hurried writers omit them.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652]")
_URL = re.compile(r"(?:https?://|www\.)[!-~]+")
_SEPARATORS = str.maketrans("-/_.?&=+", " " * 8)
_CAMEL_HUMP = re.compile(r"[A-Z](?<=[a-z]{3}[A-Z])(?=[a-z]{2})")
_STEM_LENGTH = 6
_LONGEST_SPELLING = 24
_LONGEST_NUMBER = 4
_CHARACTERS_READ = 20_000
_TERMS_KEPT = 60
# Length normalization: for every this many terms in a text, a word needs one more use for the same weight.
_TERMS_PER_USE = 400

# Rarity in the collection discounts common words in any language; this list helps where seeds are few.
_FUNCTION_WORDS = """
    about after all also an and any are as at be been but by can could did do does for from had has have he
    her here his how if in into is it its just me more my no not of on or our out over she so some than that
    the their them then there these they this those to up was we were what when which while why will with
    would you your  das dem den der des ein eine im ist mit und von zu  au aux du en est et la le les un une
    de del el las los para por que se  da dos em na os  che della di il  een het van  на по
"""
_URL_WORDS = "http https www com org net html htm shtml php asp aspx index amp"
_IGNORED = frozenset(f"{_FUNCTION_WORDS} {_URL_WORDS}".split())


def page_terms(text: str) -> str:
    """What is kept of a page for ranking: its commonest words, as "levee:7 flooded:5", in tenths.

    A weight nears 1 as a word is repeated, so stuffing a page with it gains little.
    """
    uses: Counter[str] = Counter()
    spelled: dict[str, str] = {}
    accented = _accented(text := without_urls(text[:_CHARACTERS_READ]))
    for word, count in Counter(words(text)).items():
        for term, spelling in spelled_terms(word):
            uses[term] += count
            spelled.setdefault(term, accented.get(spelling, spelling))
    uses_for_half = 1 + uses.total() / _TERMS_PER_USE
    # In a script without spaces one word makes several terms, so twice as many are kept.
    unspaced = any(_IS_UNSPACED.match(term) for term, _ in uses.most_common(3))
    return " ".join(
        f"{spelled[term]}:{min(9, max(1, round(10 * count / (count + uses_for_half))))}"
        for term, count in uses.most_common(_TERMS_KEPT * (2 if unspaced else 1))
    )


def read_page_term(token: str) -> list[tuple[str, str, float]]:
    """The term, spelling and weight in one piece of `page_terms`."""
    word, _, tenths = token.rpartition(":")
    found = spelled_terms(word if word.isascii() else _plain(word))
    return [(found[0][0], word, int(tenths) / 10)] if found else []


def read_run(run: str) -> list[tuple[str, str, float]]:
    """The terms, spellings and weights in a run of text between spaces."""
    return [(term, spelling, 1.0) for word in words(run) for term, spelling in spelled_terms(word)]


def spellings(text: str, wanted: Sequence[str]) -> dict[str, str]:
    """How the text first writes those of these terms that it has: "governor" and "government" are one."""
    accented, stems = _accented(text), tuple(wanted)
    likely = [word for word in words(text) if word.startswith(stems) or not word.isascii()]
    own = {term: spelling for word in reversed(likely) for term, spelling in spelled_terms(word)}
    return {term: accented.get(own[term], own[term]) for term in wanted if term in own}


def _accented(text: str) -> dict[str, str]:
    """The written forms of the words that `words` changes. Without its accent, a word may be another."""
    written = () if text.isascii() else _TOKEN.findall(unicodedata.normalize("NFC", text.lower()))
    return {_plain(word): word for word in dict.fromkeys(written) if not word.isascii()}


@lru_cache(maxsize=65_536)
def spelled_terms(word: str) -> tuple[tuple[str, str], ...]:
    """Each term of a word, with a spelling to show, since a stem is hard to read."""
    if not _IS_UNSPACED.match(word):
        return ((stem, word[:_LONGEST_SPELLING]),) if (stem := _stem(word)) else ()
    pairs = [word[i : i + 2] for i in range(len(word) - 1)]
    found = [*pairs, *_IS_HAN.findall(word)] or [word]  # one Han character can be a word
    return tuple(zip(found, found, strict=True))


def terms(text: str) -> list[str]:
    """Word stems, and overlapping pairs of characters in scripts without spaces."""
    return [term for word in words(text) for term, _ in spelled_terms(word)]


def words(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_TOKEN.findall(text.lower())
    return _TOKEN.findall(_plain(text))


def _plain(text: str) -> str:
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare)


def url_text(url: str) -> str:
    """The words in a URL, without its scheme and top-level domain."""
    host, _, rest = url.partition("://")[2].partition("/")
    text = f"{host.rpartition('.')[0]} {unquote(rest)}".translate(_SEPARATORS)
    return text if text.islower() else _CAMEL_HUMP.sub(r" \g<0>", text)


def without_urls(text: str) -> str:
    return _URL.sub(" ", text) if "://" in text or "www." in text else text


def _stem(word: str) -> str | None:
    """Checksums of stems are stored (`changes.passages`): other stems would make every page seem changed."""
    if len(word) < 2 or word in _IGNORED or (word.isdigit() and len(word) > _LONGEST_NUMBER):
        return None
    for ending in ("ing", "ed", "s"):
        if word.endswith(ending) and len(word) - len(ending) >= (3 if ending == "s" else 4):
            word = word.removesuffix(ending)
            break
    # Truncating is crude, but joins inflections without knowing the language, which Snowball cannot.
    return word[:_STEM_LENGTH]
