"""Events of making, opening, verifying and repairing a collection."""

from ...core.events import FAILURE, SUMMARY, WARNING, Kind

_CHECKED = "Checked {records:#whole record} in {warcs:#WARC file}"
_AGREE = "Digests, manifest, index and tables all agree."


class CollectionEvent(Kind):
    MADE = SUMMARY, "Made the collection {subject}."
    EXISTS = SUMMARY, "{subject} is already a collection."
    TOPIC = SUMMARY, "Its topic is “{subject}”."
    SETTINGS = SUMMARY, "Its settings are in {subject}."
    WAITING = SUMMARY, "Another command is at work on this collection. Waiting for it to finish."
    RECOVERED = SUMMARY, "Took up {count:#record} from an earlier run's WARC files."
    DATABASE_LOST = (
        WARNING,
        "The database was lost, and the new one may lack scores and blog posts that the WARC files hold. "
        "Run: seedloft verify {directory:shell} --repair",
    )
    NOT_READ_AGAIN = (
        WARNING,
        "{subject} is missing, so its blogs cannot be read again. Until they are, an unchanged post may pass "
        "for an edit. Put the file back, or run: seedloft verify {directory:shell} --repair",
    )
    STALLED = FAILURE, "It is running, but has long fetched nothing. If its log shows no progress, stop it."


class VerifyEvent(Kind):
    WHOLE = SUMMARY, f"{_CHECKED}. {_AGREE}"
    DAMAGED = SUMMARY, _CHECKED + ", and found {problems:#problem}."
    TO_REPAIR = (
        SUMMARY,
        "Restore damaged files from a backup, or else run: seedloft verify {directory:shell} --repair",
    )
    PROBLEMS = FAILURE, lambda problems: problems
    SALVAGED = SUMMARY, "Kept {count:#whole record} of {subject}. The original is now {aside}."
    MISSING_DROPPED = SUMMARY, "Took {subject}, which is missing, off the manifest and the tables."
    SET_ASIDE = SUMMARY, "Moved {subject} to {aside}."
    NEW_DATABASE = SUMMARY, "Made the database again."
    POSTS_LOST = (
        SUMMARY,
        "Seeds were once fetched, but {subject} has none of the posts that may have shared them. If you had "
        "collected any, put that folder back from a backup and repair again.",
    )
    LOSSES_LISTED = (
        SUMMARY,
        "What was lost is listed in {subject}. The next score, capture or harvest fetches it again.",
    )
    REPAIRED = SUMMARY, _AGREE
