"""Events about what replays whole, what is missing, and what curators make of it."""

from ...core.events import SUMMARY, WARNING, Kind
from ..steps.completeness import describe_gaps, describe_replay


class GapEvent(Kind):
    REPLAY = SUMMARY, lambda replay, noun: [describe_replay(replay, noun)]
    GAPS = SUMMARY, describe_gaps
    ACCEPTED = SUMMARY, "Accepted {gaps:#gap} on {pages:#page}. History can undo that."
    NO_BROWSER = (
        WARNING,
        "{count:#page was|pages were} left unrendered, as no browser was found. Install Chrome, Edge or "
        "Chromium, or name one in fetch.browser. Then harvest again, with `--recover` if the blog is gone, "
        "or run `seedloft qa DIR --patch` for pages that are live.",
    )
    RESTRICTED = (
        WARNING,
        "{count:#capture was|captures were} made with your login. They are marked restricted, and a WACZ "
        "leaves them out unless you give --restricted.",
        "{count:#capture was|captures were} made with your login, and so marked restricted.",
    )
    CERTIFICATES = (
        WARNING,
        "Captured from {count:#host} whose certificate is faulty, such as {subject} ({fault:clause}). "
        "See captures.certificate_fault.",
        "Captured from {count:#host} whose certificate is faulty, such as {subject} ({fault:clause}).",
    )


class VersionEvent(Kind):
    CHOSEN = SUMMARY, "Version {number} is now the current one, in the posts and their exports."
