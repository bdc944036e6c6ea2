"""Judging each service by its trial. No I/O."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from ...core.errors import SeedloftError
from ...core.models.captures import Failure
from ...core.urls import hostname
from ...sources.social.base import Unusable
from ...sources.social.checks import Answer
from ...sources.social.platforms.reddit.archives import LONGEST_LAG
from ..events.doctor import DoctorEvent, State, other_server
from .findings import Finding, finding
from .network import FORBIDDEN, Fault, clock_skew, is_explained, span
from .trials import Seen, Trial

_FROZEN_AFTER = timedelta(days=14)


def judge_all(
    trials: Sequence[Trial], faults: Sequence[Fault], now: datetime
) -> tuple[list[Finding], list[str]]:
    """The findings, with one for all the services behind each fault; and which can be collected from."""
    now -= clock_skew(trials) or timedelta(0)
    found, sources = [], []
    for trial in trials:
        if not is_explained(trial, faults):
            found.append(_working(trial, trial.answer, now) if trial.answer else _failing(trial))
            if trial.gives_seeds and found[-1].state in (State.OK, State.LIMITED):
                sources.append(trial.name)
    label = "The rest" if found else "All"
    for fault in faults:
        names = [trial.name for trial in trials if is_explained(trial, [fault])]
        found.append(finding(DoctorEvent.NOT_CHECKED, label, names=names, because=fault.finding.name))
    return found, sources


def _working(trial: Trial, answer: Answer, now: datetime) -> Finding:
    name, newest = trial.name, answer.newest
    if newest and now - newest > LONGEST_LAG:
        kind = DoctorEvent.FROZEN if now - newest > _FROZEN_AFTER else DoctorEvent.BEHIND
        return finding(kind, name, newest=newest, age=span(now - newest))
    if trial.notes:
        return finding(DoctorEvent.IN_PART, name, note=trial.notes[0])
    if newest:
        return finding(DoctorEvent.CURRENT, name, newest=newest)
    has_login = trial.is_login or any(seen.had_login for seen in trial.seen)
    how = [f" at {hostname(trial.urls[-1])}"] if trial.urls else []
    how += [f", in {answer.detail}"] * bool(answer.detail) + [", with your login"] * has_login
    return finding(DoctorEvent.WORKS, name, how="".join(how))


def _failing(trial: Trial) -> Finding:
    error, last = trial.error, trial.last
    values: dict[str, object] = {"cause": error, "variables": trial.variables}
    if error and not isinstance(error, SeedloftError):
        kind, values["cause"] = DoctorEvent.OWN_FAULT, f"{type(error).__name__}: {error}"
    elif last:
        kind = _by_response(trial, last)
        title = last.title and f" (“{last.title}”)"
        values |= {
            "host": hostname(trial.urls[0]),
            "status": last.status,
            "title": title,
            "fault": last.detail,
        }
    elif isinstance(error, Unusable):
        kind = DoctorEvent.LOGIN_FAILED if trial.is_login else DoctorEvent.NOT_SET_UP
    else:  # a platform with a client of its own leaves no exchange to go by
        kind = DoctorEvent.OWN_CLIENT if error else DoctorEvent.TOO_SLOW
    return finding(kind, trial.name, other=other_server(trial.setting), **values)


def _by_response(trial: Trial, last: Seen) -> DoctorEvent:
    if last.is_untrusted:
        return DoctorEvent.BAD_CERTIFICATE
    if last.status == 429:
        return DoctorEvent.RATE_LIMITED
    if isinstance(trial.error, Unusable) and trial.variables and not trial.is_login:
        return DoctorEvent.NEEDS_LOGIN
    if last.is_bot_check:
        return DoctorEvent.BOT_CHECK
    if last.is_page and last.status in (200, 401, 403, 451, 511):
        return DoctorEvent.WEB_PAGE
    if trial.error is None or last.failure == Failure.TIMEOUT:
        return DoctorEvent.TOO_SLOW
    if (trial.is_login or last.had_login) and last.status in (400, 401, 403):
        return DoctorEvent.LOGIN_FAILED
    if last.status in FORBIDDEN:
        return DoctorEvent.REFUSED
    return DoctorEvent.DOWN if last.status else DoctorEvent.UNREACHABLE
