"""Events of a curator's own rules, written or taught."""

from ...core.events import FAILURE, SUMMARY, WARNING, Kind


class RuleEvent(Kind):
    NO_RECORD = (
        FAILURE,
        "No record of “{name}” was found at {subject}. Check [records.{name}] in {file}, and try it on a "
        "page: seedloft rules {directory:shell} URL",
    )
    IDLE = (
        WARNING,
        "What you wrote for {parts:and} in {subject} gave no value on any post. Try it on one: seedloft "
        "rules {directory:shell} URL",
    )
    UNUSED_FILE = (
        WARNING,
        "{subject} is not used: no harvested site has that name. `seedloft rules {directory:shell} "
        "{site:shell}` names a site's file.",
    )
    NO_FILES = SUMMARY, "There is no .toml file under {subject} yet."
    FILE_EDITED = SUMMARY, "{subject}: no mistake. By hand: {parts:commas}"
    FILE_UNEDITED = SUMMARY, "{subject}: nothing by hand"
    NOT_ARCHIVED = (
        FAILURE,
        "{subject} is not in the archive, or is withheld. To capture it: seedloft harvest {directory:shell} "
        "{subject:shell} --max-pages 1",
    )
    RETAUGHT = (
        WARNING,
        "{subject} has changed. What you taught of {parts:and} was made again from the values read before, "
        "and saved in {file}.",
    )
    EXAMPLES_LOST = (
        WARNING,
        "{subject} has changed, and no longer shows what was read before as {parts:and}. Give a new example "
        "with `seedloft teach`.",
    )
    NOT_SAVED = SUMMARY, "Nothing was saved. Leave out --dry-run to keep the rule."
    SAVED = SUMMARY, "Saved in {subject}."
    TO_APPLY = SUMMARY, "To apply it: seedloft harvest {directory:shell} {subject:shell}"
    APPLIED = SUMMARY, "The posts of {subject} have been read again."
