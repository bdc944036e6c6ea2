"""Events of using the curator's login."""

from ...core.events import SUMMARY, WARNING, Kind

_EXPORT_AGAIN = "Log in with your browser, and export its cookies again."


class LoginEvent(Kind):
    USED = SUMMARY, "Your cookies went to {sites:and}."
    EXPIRED = WARNING, f"Its cookies in {{file}} have all expired, so none was sent. {_EXPORT_AGAIN}"
    NONE_APPLIES = (
        WARNING,
        f"None of its cookies is for a site that was to be archived, so none was sent. {_EXPORT_AGAIN}",
    )
