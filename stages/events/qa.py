"""Events of replaying captures and patching their gaps."""

from ...core.events import FAILURE, SUMMARY, WARNING, Kind


class QaEvent(Kind):
    NOTHING = (
        SUMMARY,
        "There is no captured page to replay. Run `seedloft harvest`, `capture` or `import` first.",
    )
    NOT_HELD = (
        FAILURE,
        "No captured page is at or beneath {subject}. Check the URL, and that it is not withheld.",
    )
    REPLAYED = SUMMARY, "Replayed {count:#page} in a browser."
    NO_BROWSER = FAILURE, "No page was replayed. {reason}"
    NEEDS_LOGIN = (
        WARNING,
        "{count:#page was|pages were} captured with a login, and not patched. Give `--cookies FILE`.",
        "{count:#page was|pages were} captured with a login, and not patched. "
        "Name your cookie file in the setting fetch.cookies.",
    )
    RECOVERED = (
        WARNING,
        "{count:#page was|pages were} not patched, since the live web no longer has what was recovered. "
        "`seedloft harvest DIR URL --recover` asks a web archive for what a blog lacks.",
        "{count:#page was|pages were} not patched, since the live web no longer has what was recovered.",
    )
    PATCHED = SUMMARY, "Fetched {count:#missing page or file|missing pages and files}."
    MENDED = SUMMARY, "Mended {count:#gap} on {pages:#page}."
    NOW_WHOLE = SUMMARY, "{count:#page now replays|pages now replay} whole."
    NOT_MENDED = FAILURE, "{count:#gap was|gaps were} not mended."
    NEW_GAPS = WARNING, "It brought {count:#further gap} to light."
