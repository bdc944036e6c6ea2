"""Events of harvesting, recovering and extracting blogs."""

from datetime import datetime
from typing import TYPE_CHECKING

from ....core.events import FAILURE, SUMMARY, WARNING, Event, Kind, present
from ....core.wording import counted
from ....store.database import Row
from ...steps.completeness import describe_blog

if TYPE_CHECKING:  # `status` words events too, and loads nothing that reads pages
    from ....sources.web_archives.sightings import Sighting

_FAILED = "Could not harvest {subject}: {problem:clause}."


def _total(
    posts: int, comments: int, blogs: int, requisites: int, unread: int, **_others: object
) -> list[str]:
    """`unread` is the number of posts with comments that were not read. These may have any number."""
    held = counted(posts, "post") + (f" and {counted(comments, 'comment')}" if comments or not unread else "")
    files = counted(requisites, "image, style, script or other file", "images, styles, scripts and files")
    lacking = f" Comments are missing from {counted(unread, 'post')}." if unread else ""
    return [f"Harvested {held} from {counted(blogs, 'blog')}, with {files}.{lacking}"]


class HarvestEvent(Kind):
    NO_ACCEPTED_BLOG = SUMMARY, "There is no blog to harvest: no accepted seed is a blog post."
    WITHHELD = WARNING, "{subject} is withheld, so it was not harvested."
    NOT_DUE = SUMMARY, "Not due yet: {count:#blog}. The next is due at {at}."
    BACKING_OFF = (
        WARNING,
        "{subject} has been failing since {since:%Y-%m-%d} ({problem:clause}). It will be tried again from "
        "{at}.",
    )
    FINISHED = SUMMARY, "Harvested {subject}"
    STOPPED = WARNING, "The harvest of {subject} stopped early: {reason}."
    FAILING = FAILURE, _FAILED
    FAILED = FAILURE, _FAILED + " If the URL is wrong, mend it in {settings}."
    MAY_BE_ARCHIVED = (
        WARNING,
        "If {subject} is gone, a web archive may have it: "
        "`seedloft harvest {directory:shell} {subject:shell} --recover`",
        "If {subject} is gone, a harvest with the option to recover takes it from a web archive.",
    )
    ACCEPTED_BLOG_FAILED = (
        WARNING,
        "Could not harvest {subject}, the blog of an accepted seed: {problem:clause}.",
    )
    COMPLETENESS = SUMMARY, describe_blog
    BLOG_NOTE = WARNING, "{subject}: {note}"
    ALL_POSTS_MISSED = FAILURE, "No post was captured from {subject}. Its gaps say why."
    NOTHING_CAPTURED = FAILURE, "No page was captured from {subject}. Its gaps say why."
    WALLED = (
        FAILURE,
        "A wall hides the pages of {subject}. If you may pass it, do so in your browser, and harvest again "
        "with `--full --cookies FILE`. Or crawl it with a Browsertrix profile, and run `seedloft import`.",
    )
    FLAGGED = (
        WARNING,
        "{count:#post is|posts are} flagged: a paywall, a notice, spam or another text stood in its place, "
        "or too little of it was read. The export `versions` has each text that was read.",
    )
    TOTAL = SUMMARY, _total
    EXTRACTED = SUMMARY, "Extracted {posts:#post} from {blogs:#blog}, and the text of {seeds:#seed}."


class FillingEvent(Kind):
    FILLED = SUMMARY, "Filled gaps from {subject}: {posts:#deleted post} and {files:#file}."
    NOT_LISTED = WARNING, "Could not look for deleted posts of {subject}: {problem:clause}."


def blog_events(row: Row) -> list[Event]:
    """For a row of `store.queries.blogs.completeness`."""
    notes = (present(HarvestEvent.BLOG_NOTE, row["blog"], note=note) for note in row["warnings"])
    return [present(HarvestEvent.COMPLETENESS, row=row), *notes]


def _stopped(cause: str, until: datetime | None, is_mistake: bool, **_others: object) -> list[str]:
    if is_mistake:
        example = "http://localhost:8080/my-collection"
        return [
            f"Could not recover: {cause}. Check --recover-from, which names a collection such as {example}."
        ]
    when = f"after {until:%Y-%m-%d %H:%M:%S} UTC" if until else "later"
    return [f"The recovery stopped: {cause}. Run the same command {when}, and it carries on from there."]


def _period(
    subject: str,
    archive: str,
    dates: str,
    before: "Sighting | None",
    after: "Sighting | None",
    now: "Sighting",
) -> list[str]:
    said = [f"Used the copies of {subject} in {archive} {dates}."]
    if before:
        said.append(f"Until {before.date:%Y-%m-%d} the archive shows {before.what}.")
    if after:
        said.append(f"From {after.date:%Y-%m-%d} the archive shows {after.what}.")
    return [" ".join([*said, f"Today its URL shows {now.what}.", "For another period, give --as-of."])]


class RecoveryEvent(Kind):
    FAILED = FAILURE, "Could not recover {subject}: {problem:clause}."
    STOPPED = FAILURE, _stopped
    PERIOD = SUMMARY, _period
    LIST_CUT = (
        WARNING,
        "The archive's list of {subject} may be cut short after {count:#URL}. "
        "Others are found only if a copy links to them.",
    )
    STILL_GONE = (
        SUMMARY,
        "{subject} was found in a web archive, and has not come back, so it was left as it is. "
        "`--recover` looks for more copies, and `--same-owner` harvests what stands there now.",
    )
