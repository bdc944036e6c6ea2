"""Events of importing other crawlers' archives and owners' exports."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ....core.events import FAILURE, SUMMARY, WARNING, Kind
from ....core.models.blog_exports import LeftOut, Tally
from ....core.wording import counted, listed, tally

_DAMAGE_NAMED = 10


def _first(items: Sequence[str]) -> str:
    more = len(items) - _DAMAGE_NAMED
    return "; ".join([*items[:_DAMAGE_NAMED], *([f"and {more:,} more"] if more > 0 else [])])


def _not_opened(subject: object, names: Sequence[str]) -> list[str]:
    return [f"Not opened in {subject}: {_first(names)}. Import any export or crawl among them by itself."]


def _damaged(subject: object, places: Sequence[str], kept: str | None) -> list[str]:
    if not kept:
        return [f"{subject} is damaged, and nothing of it was kept: {_first(places)}. Ask for a sound copy."]
    return [
        f"{subject} is damaged: {_first(places)}. Its whole {kept} were kept. "
        "If you have a sound copy, import that too."
    ]


def _exported(subject: object, blog: str, found: Tally) -> Iterator[str]:
    kept = found.kept
    held = [counted(kept[f"{noun}s"], noun) for noun in ("post", "page", "comment") if kept[f"{noun}s"]]
    threads = f" in {counted(kept['threads'], 'thread')}" if kept["threads"] else ""
    yield f"{subject} ({found.file.format}) holds {listed(held)}{threads} of {blog}."
    if found.repeats == kept["posts"] + kept["pages"] + kept["threads"]:
        yield "  All had been imported before."
    elif found.repeats:
        yield f"  {found.repeats:,} of its posts, pages and threads had been imported before."
    if kept["restricted"]:
        yield f"  Marked restricted: {kept['restricted']:,} that only paying readers or members could read."


def _left_out(subject: object, items: Mapping[LeftOut, int], files: int) -> Iterator[str]:
    yield f"Left out of {subject}, and not stored:"
    reasons = defaultdict[str, dict[str, int]](dict)
    for item, count in items.items():
        reasons[item.what][item.reason] = count
    for what, counts in reasons.items():
        why = tally(counts) if len(counts) > 1 else next(iter(counts))
        yield f"  {counted(sum(counts.values()), what)}: {why}"
    if files:
        yield f"  {counted(files, 'other file')}, such as account data, subscriber lists or media"


class ImportEvent(Kind):
    IMPORTED = SUMMARY, "Imported {count:#capture}."
    IMPORTED_AGAIN = SUMMARY, "Imported {count:#capture}; {repeats} had been imported before."
    NOT_AN_ARCHIVE = (
        FAILURE,
        "{subject} is not a WARC, WACZ or ARC file, nor an export of WordPress, Blogger, Movable Type, "
        "Typepad, Ghost, Substack, Medium or Disqus.",
    )
    EMPTY = FAILURE, "{subject} is empty."
    NOT_OPENED = WARNING, _not_opened
    DAMAGED = FAILURE, _damaged
    EXPORT = SUMMARY, _exported
    LEFT_OUT = SUMMARY, _left_out
    REFUSED = FAILURE, "{subject}: {cause}"
    NOTHING_PUBLISHED = WARNING, "{subject} holds nothing that was published."
    NAMES_ITS_BLOG = WARNING, "{subject} names its own blog, so --blog was not used for it."
    SUBSCRIBERS = (
        FAILURE,
        "{subject} is a list of e-mail addresses, such as a blog's subscribers, and those are never stored. "
        "Import the export that has the posts.",
    )
    NO_RESPONSE = WARNING, "{subject} holds no capture of an http or https URL, so it was not imported."
    WRONG_DIGESTS = WARNING, "{subject}: kept {count:#record} whose digest was written wrongly."
    NO_PAGE = FAILURE, "No imported page is at or beneath {subject}. Check the URL."
    NO_BLOG = SUMMARY, "No blog was found. If there is one, import again with --blog and its URL."
    SEARCH_FAILED = WARNING, "Could not look for blogs at {subject}: {problem}."
    EXTRACTED = SUMMARY, "Extracted {posts:#post} from {blogs:#blog}."
    COMMENTS_ATTACHED = SUMMARY, "{count:#comment is|comments are} attached to posts or pages that are held."
    COMMENTS_WAITING = (
        SUMMARY,
        "{count:#comment is|comments are} kept for pages that are not held. Such comments are attached when "
        "a harvest or an export of the blog brings their pages.",
    )
