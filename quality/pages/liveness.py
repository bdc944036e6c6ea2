"""Whether a seed is still there, judged from how its fetch ended."""

from dataclasses import dataclass

from ...core.models.seeds import Liveness
from ...core.privacy.withholding import WITHHELD
from .redirects import Landing, landing


@dataclass(frozen=True, slots=True)
class Verdict:
    liveness: Liveness
    detail: str
    same_page: bool  # whether the redirects ended at the same page, so that seeds which end there are merged


_FAILURES = {
    "dns": (Liveness.DEAD, "the host's name was not found"),
    "connect": (Liveness.UNREACHABLE, "the host did not accept a connection"),
    "tls": (Liveness.UNREACHABLE, "no secure connection could be made"),
    "timeout": (Liveness.UNREACHABLE, "the host did not answer in time"),
    "disconnect": (Liveness.UNREACHABLE, "the host broke off its answer"),
    "proxy": (Liveness.UNREACHABLE, "the proxy did not pass the request on"),
    "redirect-loop": (Liveness.UNREACHABLE, "the redirects never end"),
    "robots": (Liveness.BLOCKED, "robots.txt does not allow fetching it"),
    "private-address": (Liveness.BLOCKED, "it is at a private address, which was not fetched"),
    "withheld": (Liveness.BLOCKED, WITHHELD),
    "noarchive": (Liveness.BLOCKED, "the page tells Seedloft not to archive it"),
    "backoff": (Liveness.BLOCKED, "not fetched while its host is being left to rest"),
}
_OTHER_FAILURE = (Liveness.UNREACHABLE, "the request failed")
_STAND_INS = {
    Landing.HOME: (Liveness.SOFT_404, "redirects to a home page"),
    Landing.SECTION: (Liveness.SOFT_404, "redirects to a section page"),
    Landing.ERROR: (Liveness.SOFT_404, "redirects to an error page"),
    Landing.PARKED: (Liveness.PARKED, "redirects to a parked domain"),
    Landing.GATE: (Liveness.BLOCKED, "redirects to a login or consent page"),
}
_GONE = frozenset({404, 410})
# 999 is LinkedIn's refusal; 405, 406, 412 and 418 are what firewalls give to robots.
_REFUSED = frozenset({401, 402, 403, 405, 406, 412, 418, 429, 451, 999})
# The interstitials that a browser gets past, as `extract` names them. A script-only page counts as live.
_SCRIPT_ONLY, _BOT_CHECK = "script-only page", "bot check"


def judge(
    *,
    asked: str,
    landed: str,
    status: int | None,
    failure: str | None,
    wall: str | None,
    says_not_found: bool,
) -> Verdict:
    """`asked` is the URL fetched, `landed` where its redirects ended, and `wall` any interstitial there."""
    place = landing(asked, landed)
    if trouble := _trouble(status, failure, wall, says_not_found):
        # There is no page to check, so merge only if the final URL plainly names the same page.
        return Verdict(*trouble, same_page=place is Landing.SAME)
    if place in _STAND_INS:
        return Verdict(*_STAND_INS[place], same_page=False)
    detail = f"HTTP {status}, a {wall}" if wall else f"HTTP {status}"
    if place is Landing.UNSURE:
        return Verdict(Liveness.LIVE, f"{detail}, after a redirect to what may be another page", False)
    return Verdict(Liveness.LIVE, detail, same_page=True)


def hidden_without_browser(detail: str | None) -> bool:
    """Whether a stored `Verdict.detail` names an interstitial that a browser gets past. No column says so."""
    return any(name in (detail or "") for name in (_SCRIPT_ONLY, _BOT_CHECK))


def _trouble(
    status: int | None, failure: str | None, wall: str | None, says_not_found: bool
) -> tuple[Liveness, str] | None:
    if failure or status is None:
        return _FAILURES.get(failure or "", _OTHER_FAILURE)
    if status in _GONE:
        return Liveness.DEAD, f"HTTP {status}"
    if wall and wall != _SCRIPT_ONLY:
        return Liveness.BLOCKED, f"a {wall} hides the page"
    if status in _REFUSED:
        return Liveness.BLOCKED, f"HTTP {status}"
    if not (200 <= status < 300 or status == 304):
        return Liveness.UNREACHABLE, f"HTTP {status}"
    if says_not_found:
        return Liveness.SOFT_404, "the page says that it was not found"
    return None
