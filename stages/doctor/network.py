"""Telling a fault of this machine or its network, which many services show, from a service's own. No I/O."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from statistics import median_low

from ...core.models.captures import Failure
from ...core.urls import hostname
from ...core.wording import counted
from ...fetch.http_proxies import ProxyError, ProxyLoginError, proxy_address, proxy_for
from ...fetch.transport import CertificatesError
from ..events.doctor import DoctorEvent
from .findings import Finding, finding
from .proxy import misnamed_variable, mistake_in, names_a_proxy, variable_of
from .trials import Trial

PROXY, CERTIFICATES, CLOCK, NETWORK = "Proxy", "Certificates", "Clock", "Network"
_MANY = 3  # so many services are not at fault in one way by chance
_NOTICEABLE_SKEW = timedelta(minutes=5)
_SKEW_THAT_VOIDS = timedelta(hours=20)  # less would leave most certificates valid
FORBIDDEN = (401, 403, 451)
_CAUSES = {
    Failure.DNS: "their names cannot be looked up",
    Failure.CONNECT: "the connections are refused",
    Failure.TIMEOUT: "the requests time out",
    Failure.DISCONNECT: "the connections are cut",
    Failure.TLS: "no secure connection can be made",
    Failure.PRIVATE_ADDRESS: "their names lead to a private network, as a filter's or a sign-in page's do",
}


@dataclass(frozen=True, slots=True)
class Fault:
    finding: Finding
    trials: Sequence[Trial]  # those that it explains


def diagnose(trials: Sequence[Trial], environment: Mapping[str, str]) -> tuple[list[Finding], list[Fault]]:
    """The findings on the way to the services, and the faults among them."""
    asked = [trial for trial in trials if trial.urls]
    failed = [trial for trial in asked if not trial.answer]
    is_cut_off = len(asked) > 1 and not any(map(_was_reached, trials))
    faults = [
        *_proxy_faults(failed, environment, is_cut_off),
        *_certificate_faults(failed, environment, 2 if is_cut_off else _MANY),
    ]
    if is_cut_off:  # then no service can be blamed, not even one with a client of its own
        faults = faults or [Fault(_cut_off(failed, environment), ())]
        left = [
            trial for trial in trials if (trial.urls or trial.is_login) and not is_explained(trial, faults)
        ]
        faults[0] = Fault(faults[0].finding, [*faults[0].trials, *left])
    found = [fault.finding for fault in faults]
    sound = [each for each in _sound_parts(trials, environment) if each.name not in {f.name for f in found}]
    return [*sound, *found], faults


def is_explained(trial: Trial, faults: Sequence[Fault]) -> bool:
    return any(trial is each for fault in faults for each in fault.trials)


def clock_skew(trials: Sequence[Trial]) -> timedelta | None:
    """How far this machine's clock is ahead. One server's word is not enough."""
    skews = {
        hostname(seen.url): seen.skew for trial in trials for seen in trial.seen if seen.skew is not None
    }
    return median_low(sorted(skews.values(), key=abs)[:-1]) if len(skews) > 1 else None


def span(length: timedelta) -> str:
    minutes = round(abs(length).total_seconds() / 60)
    if minutes >= 48 * 60:
        return counted(round(minutes / 1440), "day")
    return counted(round(minutes / 60), "hour") if minutes >= 120 else counted(minutes, "minute")


def _was_reached(trial: Trial) -> bool:
    """A filter may send JSON too, but it sends a refusal or a 200, and no service's own error."""
    return bool(trial.answer) or any(
        seen.is_data and seen.status not in (200, 403, 451, 511) for seen in trial.seen
    )


def _proxy_of(trials: Sequence[Trial], environment: Mapping[str, str]) -> str | None:
    return next(filter(None, (proxy_for(url, environment) for trial in trials for url in trial.urls)), None)


def _named(proxy: str, environment: Mapping[str, str]) -> dict[str, str]:
    return {"proxy": proxy_address(proxy), "variable": variable_of(proxy, environment)}


def _hosts(trials: Sequence[Trial]) -> list[str]:
    return sorted({hostname(trial.urls[0]) for trial in trials})


def _proxy_faults(failed: Sequence[Trial], environment: Mapping[str, str], is_cut_off: bool) -> list[Fault]:
    stopped = [trial for trial in failed if isinstance(trial.local_fault, ProxyError)]
    proxy = _proxy_of(failed if is_cut_off and not stopped else stopped, environment)
    if proxy and ((mistake := mistake_in(proxy)) or stopped):
        if mistake:
            kind = DoctorEvent.PROXY_MISTYPED
        elif any(isinstance(trial.local_fault, ProxyLoginError) for trial in stopped):
            kind = DoctorEvent.PROXY_REFUSES_LOGIN if "@" in proxy else DoctorEvent.PROXY_WANTS_LOGIN
        else:
            kind = DoctorEvent.PROXY_UNREACHABLE
        found = finding(kind, PROXY, mistake=mistake, **_named(proxy, environment))
        return [Fault(found, stopped or failed)]
    forbidden = [trial for trial in failed if trial.last and trial.last.tunnel_status in FORBIDDEN]
    if proxy := _proxy_of(forbidden, environment):
        named = _named(proxy, environment)
        return [Fault(finding(DoctorEvent.PROXY_FORBIDS, PROXY, hosts=_hosts(forbidden), **named), forbidden)]
    return []


def _certificate_faults(failed: Sequence[Trial], environment: Mapping[str, str], least: int) -> list[Fault]:
    authorities = _authorities(environment)
    if stopped := [trial for trial in failed if isinstance(trial.local_fault, CertificatesError)]:
        return [Fault(finding(DoctorEvent.NO_CERTIFICATES, CERTIFICATES, authorities=authorities), stopped)]
    untrusted = [trial for trial in failed if trial.last and trial.last.is_untrusted]
    if len(_hosts(untrusted)) < least:
        return []
    if (skew := clock_skew(untrusted)) and abs(skew) > _SKEW_THAT_VOIDS:
        return [Fault(finding(DoctorEvent.CLOCK_WRONG, CLOCK, skew=_worded(skew)), untrusted)]
    values = {"count": len(untrusted), "cause": untrusted[0].seen[-1].detail, "authorities": authorities}
    return [Fault(finding(DoctorEvent.UNTRUSTED, CERTIFICATES, **values), untrusted)]


def _cut_off(failed: Sequence[Trial], environment: Mapping[str, str]) -> Finding:
    """Why no service was reached, going by what most of them showed."""
    ends = [trial.last for trial in failed if trial.last]
    answered = [[seen for seen in trial.seen if seen.status] for trial in failed]
    if len(responses := [each[-1] for each in answered if each]) * 2 >= len(failed):
        (title, status), _ = Counter((seen.title, seen.status) for seen in responses).most_common(1)[0]
        cause = f"the page “{title}” (HTTP {status})" if title else f"HTTP {status}, with none of their data"
        return finding(DoctorEvent.INTERCEPTED, NETWORK, cause=cause, hosts=_hosts(failed))
    causes = Counter(
        f"it answers HTTP {seen.tunnel_status}"
        if seen.failure == Failure.PROXY and seen.tunnel_status
        else _CAUSES.get(seen.failure, seen.detail)
        for seen in ends
        if seen.failure
    )
    causes[_CAUSES[Failure.TIMEOUT]] += len(failed) - len(ends)
    cause = causes.most_common(1)[0][0]
    if proxy := _proxy_of(failed, environment):
        return finding(DoctorEvent.PROXY_CUT_OFF, PROXY, cause=cause, **_named(proxy, environment))
    if names_a_proxy(environment):
        return finding(DoctorEvent.PROXY_BYPASSED, PROXY, cause=cause)
    if variable := misnamed_variable(environment):
        return finding(DoctorEvent.PROXY_MISNAMED, PROXY, cause=cause, variable=variable)
    return finding(DoctorEvent.NO_NETWORK, NETWORK, cause=cause)


def _sound_parts(trials: Sequence[Trial], environment: Mapping[str, str]) -> list[Finding]:
    """Only what some response bears out is called sound."""
    responses = [seen for trial in trials for seen in trial.seen if seen.status]
    found = []
    if proxy := _proxy_of([trial for trial in trials if trial.seen], environment):
        has_both = proxy_for("http://example.org/", environment)
        kind = DoctorEvent.PROXY if has_both else DoctorEvent.PROXY_FOR_HTTPS_ONLY
        found.append(finding(kind, PROXY, **_named(proxy, environment)))
    elif responses:
        found.append(finding(DoctorEvent.DIRECT, PROXY))
    if any(seen.url.startswith("https:") for seen in responses):
        found.append(finding(DoctorEvent.TRUSTED, CERTIFICATES, authorities=_authorities(environment)))
    if (skew := clock_skew(trials)) is not None:
        kind = DoctorEvent.CLOCK_OFF if abs(skew) > _NOTICEABLE_SKEW else DoctorEvent.CLOCK
        found.append(finding(kind, CLOCK, skew=_worded(skew)))
    return found


def _worded(skew: timedelta) -> str:
    return f"{span(skew)} {'ahead of' if skew > timedelta(0) else 'behind'} the services' clocks"


def _authorities(environment: Mapping[str, str]) -> str:
    path = environment.get("SSL_CERT_FILE")
    return f"{path}, which SSL_CERT_FILE names" if path else "the system's store"
