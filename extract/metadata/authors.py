"""Authors' names, and telling joint authors from editors, commenters and a name given twice."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ..html.class_names import lineage, names_comments, names_of
from ..words import letters, words

Names = tuple[str, ...]

MOST_AUTHORS = 30
_BYLINE = re.compile(
    r"^(?:(?:posted|written|published) )?(?:by|von|par|por|door|authors?)\b(?::| |$) ?", re.IGNORECASE
)
_AND_WORD = re.compile("(?:and|with|und|et|y|e|en|og|och|ja|i|a|и|і|ve|dan|と|和|与|與)?")
_AND = re.compile(r" (?:and|und|et|&) ")
_COMMA = re.compile("[,;、]")
_OTHER_ROLE = re.compile(
    r"edit(?:ed|or)|review|translat|photo(?:graph|s? by)|illustrat|fact.?check|updated by|in.reply", re.I
)
_ROLE_AFTER = re.compile(rf" ?\((?:{_OTHER_ROLE.pattern})", re.IGNORECASE)
_LEVELS = 4


def name_in(text: str) -> str:
    """The name in a byline. Empty for a URL or a biography."""
    name = _BYLINE.sub("", one_line(text))
    is_too_long = len(name) > 80 and max(map(len, _each((name[:1000],)))) > 40
    return "" if is_too_long or name.startswith(("http:", "https:", "/")) else name


def distinct(names: Iterable[str]) -> Names:
    """Each person once, by the first of their names: "Ada", "ada.reed" and "Reed, Ada" repeat "Ada Reed"."""
    kept: list[str] = []
    for name in islice(filter(None, names), MOST_AUTHORS):
        if not any(_is_same_person(name, other) for other in kept):
            kept.append(name)
    return tuple(kept)


def joined(names: Sequence[str]) -> str:
    return ("; " if any("," in name for name in names) else ", ").join(names)


def first_named(text: str) -> str:
    return _each((text,))[0].strip()


def are_same(one: Names, other: Names) -> bool:
    return letters("".join(one)) == letters("".join(other)) or _keys(one) == _keys(other)


def adds_authors(more: Names, fewer: Names) -> bool:
    """Whether `more` lists the same people and others."""
    return (len(more) > 1 or any(map(_is_a_list, more))) and _keys(more) > _keys(fewer)


def _is_a_list(byline: str) -> bool:
    """A comma may only lead to a job title, as in "Ada Reed, writer and editor"."""
    if not _AND.search(byline):
        return False
    parts = (part.strip() for part in _each((byline,)))
    return not _COMMA.search(byline) or all(" " in part and part[0].isupper() for part in parts if part)


def joint_authors(named: Iterable[tuple[LexborNode, str]], *, are_marked: bool = False) -> list[str]:
    """The first of these elements' names, and the names that stand in one list with it.

    Only a comma or an "and" may come between two, unless markup calls each an author: `are_marked`.
    """
    found: list[tuple[LexborNode, str]] = []
    for node, text in islice(named, MOST_AUTHORS):
        if not (name := name_in(text)) or any(_is_same_person(name, name_in(seen)) for _, seen in found):
            continue
        if found and not _is_listed_after(*found[-1], node, text, are_marked):
            break
        found.append((node, text))
    return [text for _, text in found]


def _is_listed_after(last: LexborNode, last_name: str, node: LexborNode, name: str, are_marked: bool) -> bool:
    are_alike = True
    for before, above in islice(zip(lineage(last), lineage(node), strict=False), _LEVELS + 1):
        if before.mem_id == above.mem_id:
            between, _, after = one_line(above.text()).partition(last_name)[2].partition(name)
            if _ROLE_AFTER.match(after):
                return False
            if _AND_WORD.fullmatch(" ".join(words(between[-200:]))):
                return are_marked or are_alike or bool(between.strip())
            return are_marked and not _OTHER_ROLE.search(between[-30:])
        are_alike = are_alike and _kind(before) == _kind(above)
        names = names_of(above)
        if names_comments(names) or (_OTHER_ROLE.search(names) and not _OTHER_ROLE.search(names_of(before))):
            return False
    return False


def _kind(node: LexborNode) -> tuple[str | None, list[str]]:
    return node.tag, (node.attributes.get("class") or "").split()[:1]


def _each(names: Names) -> list[str]:
    return [part for name in names for listed in _AND.split(name) for part in _COMMA.split(listed)]


def _keys(names: Names) -> set[str]:
    return set(map(letters, _each(names))) - {""}


def _is_same_person(one: str, other: str) -> bool:
    ours, theirs = (set(re.findall(r"\w+", name.casefold())) for name in (one, other))
    return letters(one) == letters(other) or bool(ours and theirs and (ours <= theirs or theirs <= ours))
