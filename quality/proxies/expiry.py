"""How near a seed's domain is to its expiry."""

from datetime import timedelta

from ...core.models.seeds import Measure
from ...core.models.sites import Registration
from ...core.wording import counted
from .base import Inputs, Missing, Proxy

_HORIZON = timedelta(days=180)


def _nearness(registration: Registration | None) -> Measure:
    """Time is counted from the look-up and not from today, so that the same data gives the same list."""
    if registration is None:
        return Measure(None, "its domain was not looked up")
    if registration.expires_at is None:
        return Measure(None, "no registry gives its domain's expiry")
    site, expiry, asked = registration.site, registration.expires_at, registration.asked_at
    if (left := expiry - asked) <= timedelta(0):
        return Measure(1.0, f"{site} expired on {expiry:%Y-%m-%d}, and was not renewed by {asked:%Y-%m-%d}")
    return Measure(
        max(0.0, 1 - left / _HORIZON) ** 2,
        f"{site} is registered until {expiry:%Y-%m-%d}, {counted(left.days, 'day')} after it was looked up",
    )


def _measure(inputs: Inputs) -> list[Measure]:
    return inputs.by_site(lambda site: _nearness(inputs.reference.registrations.get(site)))


# Few domains are near their expiry, so one that was not looked up counts as one that is not.
EXPIRY = Proxy("expiry", "Domain expires soon", _measure, Missing.ZERO)
