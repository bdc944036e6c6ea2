"""Events of telling people what changed in an unattended run."""

from ...core.events import FAILURE, SUMMARY, WARNING, Kind


class NotifyEvent(Kind):
    SENT = SUMMARY, "Sent {count:#notification} to {subject}."
    UNDELIVERED = (
        WARNING,
        "{count:#notification} could not be delivered to {subject}: {problem}. The next run tries again.",
    )
    BROKEN = WARNING, "No notification was sent, because Seedloft met a fault of its own ({fault})."
    CRASHED = FAILURE, "Seedloft met a fault of its own ({fault}: {text})."
    CUT_OFF = (
        FAILURE,
        "No seed has been fetched for a week, so this machine's network is most likely at fault. "
        "Run `seedloft doctor` there.",
    )
    KILLED = FAILURE, "Its process ended with no warning, as when memory runs out or the power fails."
