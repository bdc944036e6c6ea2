"""Events about what replays whole and what is missing."""

from ...core.events import SUMMARY, WARNING, Kind
from ..steps.completeness import describe_gaps, describe_replay


class GapEvent(Kind):
    REPLAY = SUMMARY, lambda replay, noun: [describe_replay(replay, noun)]
    GAPS = SUMMARY, describe_gaps
    NO_BROWSER = (
        WARNING,
        "{count:#page was|pages were} left unrendered, as no browser was found. Install Chrome, Edge or "
        "Chromium, or name one in fetch.browser. Then harvest again, or run `seedloft qa DIR --patch`.",
    )
    RESTRICTED = (
        WARNING,
        "{count:#capture was|captures were} made with your login. They are marked restricted, and a WACZ "
        "leaves them out unless you give --restricted.",
    )
    CERTIFICATES = (
        WARNING,
        "Captured from {count:#host} whose certificate is faulty, such as {subject} ({fault:clause}). "
        "See captures.certificate_fault.",
    )
