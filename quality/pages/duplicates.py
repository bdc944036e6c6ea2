"""Finding syndicated copies and mirrors, by MinHash over runs of four words."""

import base64
import hashlib
import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...core.models.seeds import Candidate, Liveness

# MinHash signatures are stored, so nothing that goes into one may change. The ranges are spelt out because
# `\w` grows with each version of Unicode.
_DENSE = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # a character is a syllable or a word
_UNSPACED = f"\u0e00-\u0eff\u0f00-\u109f\u1780-\u17ff{_DENSE}"
_SEPARATORS = "\x00-/:-@\\[-`{-\xbf\u2000-\u2bff\u3000-\u303f\ud800-\udfff"
_TOKEN = re.compile(f"[{_UNSPACED}]|[^{_UNSPACED}{_SEPARATORS}]+")
_DENSE_CHARACTER = re.compile(f"[{_DENSE}]")
_CHARACTERS_READ = 40_000
_RUN = 4
_HASHES = 64  # of 16 bits, so that four make a band of 64 bits
_MULTIPLIERS = hashlib.shake_128(b"sketch").digest(8 * _HASHES)
_FEWEST_LETTERS = 400
_FEWEST_RUNS = 50
# A shorter text may be a notice that many sites carry, so its copies must have like titles too.
_ARTICLE_LETTERS = 1500
_SHORT, _LONG = "s", "l"
_SIGNATURE = re.compile(f"[{_SHORT}{_LONG}][A-Za-z0-9+/]{{171}}=")

_ALIKE = 0.6
# Pages of one site share its template, so they must be more similar to count as copies.
_ALIKE_ON_ONE_SITE = 0.9
_MOST_COPIES_ON_ONE_SITE = 4
_TITLE_BREAK = re.compile(r" [-–—·»:]+ |\|")


def minhash_signature(text: str | None) -> str | None:
    """None if the text is too short to tell a copy from a coincidence."""
    found = tokens((text or "")[:_CHARACTERS_READ])
    joined = "".join(found)
    letters = len(joined) + (0 if joined.isascii() else 2 * len(_DENSE_CHARACTER.findall(joined)))
    if letters < _FEWEST_LETTERS:
        return None
    encoded = " ".join(found).encode().split(b" ")
    runs = set(map(zlib.crc32, map(b" ".join, zip(*(encoded[n:] for n in range(_RUN)), strict=False))))
    if len(runs) < _FEWEST_RUNS:
        return None
    import numpy as np

    multipliers = np.frombuffer(_MULTIPLIERS, "<u8") | np.uint64(1)
    least = np.outer(multipliers, np.fromiter(runs, np.uint64)).min(axis=1)
    # Keep 16 bits from the middle of each minimum, since its top bits are mostly zeros.
    packed = (least >> np.uint64(24)).astype("<u2").tobytes()
    return (_LONG if letters >= _ARTICLE_LETTERS else _SHORT) + base64.b64encode(packed).decode()


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).lower())


def is_long(signature: str | None) -> bool:
    """Whether the text is as long as an article's."""
    return (signature or "").startswith(_LONG)


def similarity(one: str, other: str) -> float:
    """The estimated share of runs of words that two texts have in common."""
    first, second = (memoryview(base64.b64decode(each[1:])).cast("H") for each in (one, other))
    return sum(map(int.__eq__, first, second)) / _HASHES


def near_duplicates(seeds: Sequence[Candidate]) -> list[list[int]]:
    """Groups of two or more indexes into `seeds`, in ascending order."""
    signed = [
        index
        for index, seed in enumerate(seeds)
        if seed.liveness in (None, Liveness.LIVE) and _SIGNATURE.fullmatch(seed.sketch or "")
    ]
    # Which pairs are compared depends on the order, so sort by key to get the same result every time.
    signed.sort(key=lambda index: seeds[index].seed)
    group_of = {index: [index] for index in signed}
    for first, second, share in _alike_pairs([seeds[index].sketch or "" for index in signed]):
        one, other = signed[first], signed[second]
        smaller, larger = sorted((group_of[one], group_of[other]), key=len)
        if smaller is not larger and _are_copies(seeds[one], seeds[other], share):
            larger += smaller
            group_of |= dict.fromkeys(smaller, larger)
    joined = (group for index, group in group_of.items() if index == group[0] and len(group) > 1)
    groups = (_without_templates(group, seeds) for group in joined)
    return sorted(sorted(group) for group in groups if len(group) > 1)


def _alike_pairs(signatures: list[str]) -> Iterator[tuple[int, int, float]]:
    """Each signature is compared only with the first that shares an LSH band, which keeps the work linear."""
    if len(signatures) < 2:
        return
    import numpy as np

    count = len(signatures)
    packed = b"".join(base64.b64decode(each[1:]) for each in signatures)
    rows = np.frombuffer(packed, "<u2").reshape(count, -1)
    found = []
    for band in rows.view("<u8").T:
        order = np.argsort(band)
        keys = band[order]
        starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
        firsts = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=count))
        found.append((firsts * count + order)[firsts != order])
    ones, others = np.divmod(np.unique(np.concatenate(found)), count)
    shares = (rows[ones] == rows[others]).mean(axis=1)
    alike = shares >= _ALIKE
    yield from zip(ones[alike].tolist(), others[alike].tolist(), shares[alike].tolist(), strict=True)


def _are_copies(one: Candidate, other: Candidate, share: float) -> bool:
    if one.site and one.site == other.site:
        return share >= _ALIKE_ON_ONE_SITE
    if is_long(one.sketch) and is_long(other.sketch):
        return True
    words, other_words = set(headline(one.title)), set(headline(other.title))
    return 2 * len(words & other_words) >= max(1, len(words), len(other_words))


def headline(title: str | None) -> list[str]:
    """The title's longest part, since the others name the site or the section."""
    return tokens(max(_TITLE_BREAK.split(title or ""), key=len))


def _without_templates(group: list[int], seeds: Sequence[Candidate]) -> list[int]:
    """A text that one site shows on many pages, or under different titles, is its boilerplate."""
    sites: dict[str, list[int]] = defaultdict(list)
    for index in group:
        sites[seeds[index].site or seeds[index].seed].append(index)
    return [
        index
        for members in sites.values()
        if len(members) <= _MOST_COPIES_ON_ONE_SITE and _share_a_title([seeds[each] for each in members])
        for index in members
    ]


def _share_a_title(pages: list[Candidate]) -> bool:
    """One title may add to another, as a print view's does, but not differ from it."""
    titles = [set(tokens(page.title or "")) for page in pages]
    shortest = min(titles, key=len)
    return (
        all(shortest <= title for title in titles)
        and len({tuple(headline(page.title)) for page in pages}) == 1
    )
