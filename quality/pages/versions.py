"""Telling a real edit of a post from a teaser, a notice or spam that has replaced it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...core.models.harvests import PostFlag
from ...core.notices import LONGEST_NOTICE, ends_at_paywall, is_notice
from ...core.text import WORD
from ...core.wares import WARES
from .spam import FLAGGED, LURES, REPORTING, WEAK_LURES, spam

_RUN = 4  # words in a row that show two texts to share a passage

# Shares of the earlier text's words.
_ALL_KEPT, _UNRELATED = 0.9, 0.2
_STUB, _CUT = 0.3, 0.6
_FEWEST_TO_CUT = 30  # a post of fewer words cannot be told from a stub
_LONGEST_CALL = 120  # words that a paywall puts after its excerpt
_OPENING = 200  # characters, in which a notice says what it is
_WARES_ADDED, _WARES_BEYOND_DOUBT = 3, 5
# The share of longer words that two texts on one subject have in common. On 26 real blogs, 76% of unrelated
# posts share less, and so do the two halves of 4% of posts.
_SAME_SUBJECT = 0.08
_AUTHORS_NOTES = {"edit", "edited", "update", "updated", "correction", "note", "ps", "nachtrag", "upd"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Version:
    title: str | None
    text: str
    pictures: int = 0
    suspected: str | None = None  # a flag that the rest of the page suggests


@dataclass(frozen=True, slots=True)
class Check:
    flag: PostFlag | None = None
    reason: str | None = None
    held_back: bool = False  # an earlier version stays the post's text


_TEASER = "a paywall or a login hides the rest of it"
_NOTICE = "a notice stands in place of its text"
_SHORT = "its text is empty, or far shorter than its page suggests"


def check_versions(versions: Sequence[Version]) -> Iterator[Check]:
    """A check of each version, given oldest first. The first is never held back."""
    accepted: list[tuple[Version, Check]] = []
    for version in versions:
        if not accepted:
            check = _alone(version)
        elif version == accepted[-1][0]:
            check = accepted[-1][1]
        elif (check := _after(*accepted[-1], version)).held_back and _is_restored(version, accepted):
            check = Check()
        if not check.held_back:
            accepted.append((version, check))
        # This flag is a doubt about the reading, so it has no say in how later versions are judged.
        is_short = check.flag is None and version.suspected == PostFlag.SHORT
        yield Check(PostFlag.SHORT, _SHORT) if is_short else check


def last_good_page(versions: Sequence[Version]) -> tuple[int, tuple[Check, Check]]:
    """Which version of a standing page to keep, with its check and that of the latest.

    A page such as Now is often written anew, so a text on another subject is an edit.
    """
    best, of_best = 0, _alone(versions[0])
    latest = of_best
    for at, version in enumerate(versions[1:], 1):
        latest = of_best if version == versions[best] else _after(versions[best], of_best, version)
        latest = Check() if latest.flag == PostFlag.REPLACED else latest
        if not latest.held_back:
            best, of_best = at, latest
    return best, (of_best, latest)


def _is_restored(version: Version, accepted: Sequence[tuple[Version, Check]]) -> bool:
    """Whether an earlier text has returned, after an unrelated one was accepted as an edit."""
    words = _words(version.text)
    if len(words) < _FEWEST_TO_CUT or _alone(version).flag:
        return False
    *earlier, last = (_Change(_words(good.text), words).kept for good, _ in accepted)
    return last < _UNRELATED and any(kept >= _ALL_KEPT for kept in earlier)


def _alone(version: Version) -> Check:
    if version.suspected == PostFlag.TEASER or ends_at_paywall(version.text):
        return Check(PostFlag.TEASER, _TEASER)
    if ((found := spam(version.title, version.text)).value or 0) >= FLAGGED:
        return Check(PostFlag.SPAM, found.evidence)
    if is_notice(version.text) and not version.pictures and len(_words(version.text)) < _FEWEST_TO_CUT:
        return Check(PostFlag.NOTICE, _NOTICE)
    return Check()


def _after(best: Version, of_best: Check, version: Version) -> Check:
    own, change = _alone(version), _Change(_words(best.text), _words(version.text))
    if of_best.flag == PostFlag.NOTICE and own.flag != PostFlag.SPAM and change.after:
        return own
    if own.flag == PostFlag.SPAM:
        return Check(own.flag, own.reason, of_best.flag != own.flag or change.kept < _CUT)
    if of_best.flag != PostFlag.SPAM and (evidence := _injected(best, version, change)):
        return Check(PostFlag.SPAM, evidence, True)
    if own.flag == PostFlag.TEASER:
        is_unrelated = change.kept < _UNRELATED and of_best.flag is None
        if is_unrelated or (change.kept < _ALL_KEPT and change.size < 1):
            return Check(own.flag, own.reason, True)
        return own if of_best.flag else Check()  # the whole text is still there
    if change.kept < _UNRELATED and _stands_in(best, version):
        return Check(PostFlag.NOTICE, _NOTICE, True)
    if of_best.flag == PostFlag.SPAM:  # a post that is rid of its spam may well be much shorter
        return Check()
    if reason := _shrunk(best, version, change):
        return Check(PostFlag.STUB, reason, True)
    if of_best.flag is None and _is_on_another_subject(best, change):
        return Check(PostFlag.REPLACED, "its text gave way to one with next to none of its words", True)
    return Check()


class _Change:
    def __init__(self, before: list[str], after: list[str]) -> None:
        self.before, self.after = before, after
        self.stayed, self.is_old = _found_in(before, after), _found_in(after, before)
        self.kept = sum(self.stayed) / len(before) if before else 0
        self.size = len(after) / max(len(before), 1)

    @property
    def is_cut_short(self) -> bool:
        """Whether only the beginning of the earlier text is left. This works in any language."""
        left = sum(self.stayed)
        return 0 < self.kept < _CUT and sum(self.stayed[: left + _RUN]) >= _ALL_KEPT * left


def _words(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def _found_in(words: list[str], other: list[str]) -> list[bool]:
    """For each word, whether it is in a run that the other text has too."""
    run = max(1, min(_RUN, len(words), len(other)))
    runs = {tuple(other[at : at + run]) for at in range(len(other) - run + 1)}
    found = [False] * len(words)
    for at in range(len(words) - run + 1):
        if tuple(words[at : at + run]) in runs:
            found[at : at + run] = [True] * run
    return found


def _injected(best: Version, version: Version, change: _Change) -> str | None:
    """Evidence of spam among the added words. A little is enough if the post never named such wares."""
    added = [word for word, is_old in zip(change.after, change.is_old, strict=True) if not is_old]
    if version.title != best.title:
        added += _words(version.title or "")
    if not WARES.isdisjoint(change.before):
        return None
    near = {
        word
        for at, ware in enumerate(added)
        if ware in WARES
        for word in added[max(0, at - 2) : at + 3]
        if word in WARES or word in LURES or word in WEAK_LURES
    }
    if len(near) < (_WARES_ADDED if REPORTING.isdisjoint(added) else _WARES_BEYOND_DOUBT):
        return None
    return f"sales words were added to it: {', '.join(sorted(near)[:5])}"


def _stands_in(best: Version, version: Version) -> bool:
    """Whether a text that shares almost nothing with the earlier one is a notice."""
    is_another_page = version.title != best.title or len(version.text) <= LONGEST_NOTICE
    return is_notice(version.text[:_OPENING]) or (version.suspected == PostFlag.NOTICE and is_another_page)


def _is_on_another_subject(best: Version, change: _Change) -> bool:
    """A rewrite keeps some of the vocabulary. A defacement, an error or unknown spam does not."""
    if len(change.before) < 2 * _FEWEST_TO_CUT or change.kept >= _UNRELATED:
        return False
    then, now = _vocabulary([*_words(best.title or ""), *change.before]), _vocabulary(change.after)
    return len(then & now) < _SAME_SUBJECT * max(1, min(len(then), len(now)))


def _vocabulary(words: list[str]) -> set[str]:
    """The longer words' beginnings and, where each character counts as a word, pairs of them."""
    pairs = (first + second for first, second in pairwise(words) if len(first) == len(second) == 1)
    return {word[:6] for word in words if len(word) >= 5} | {pair for pair in pairs if not pair.isascii()}


def _shrunk(best: Version, version: Version, change: _Change) -> str | None:
    had, has = len(change.before), len(change.after)
    if best.pictures and not version.pictures and had < _FEWEST_TO_CUT and change.kept < _UNRELATED:
        return "its pictures are gone" if has < _FEWEST_TO_CUT else None
    if had < _FEWEST_TO_CUT:
        is_gone = had and change.kept < _UNRELATED and change.size < _STUB and not version.pictures
        return "its text is gone" if is_gone else None
    closing = has - sum(change.is_old)
    trails_off = version.text.rstrip(" ])").endswith(("…", "..."))
    is_excerpt = change.is_cut_short and closing <= _LONGEST_CALL and (trails_off or not change.is_old[-1])
    is_excerpt &= closing == 0 or change.after[-closing] not in _AUTHORS_NOTES
    is_replaced = change.kept < _UNRELATED and has < _FEWEST_TO_CUT and change.size < _CUT
    if change.size < _STUB or is_excerpt or is_replaced:
        return f"it fell from {had:,} words to {has:,}"
    return None
