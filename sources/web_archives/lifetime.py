"""Deciding from a few copies of a front page when a blog lived, and which copy to look at next. No I/O."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from .holdings import Period
from .sightings import Shows, Sighting

_FIRST_LOOKS = 12
_TICK = timedelta(seconds=1)


@dataclass(frozen=True, slots=True)
class Lifetime:
    """`own` are the sightings of the blog. `before` and `after` are the nearest of anything else."""

    own: Sequence[Sighting]
    before: Sighting | None = None
    after: Sighting | None = None
    next_site: Sighting | None = None  # `after`, unless the domain was parked first
    lapses: Sequence[Period] = ()  # between two sightings of the blog, with something else seen in each

    @property
    def period(self) -> Period:
        return Period(self.before and self.before.date + _TICK, self.after and self.after.date - _TICK)


def lifetime_in(
    sightings: Sequence[Sighting], hint: datetime | None = None, carried_on: Collection[datetime] = ()
) -> Lifetime | None:
    """The site that was there at `hint`; or else the first that is a blog. None if no site was seen.

    `carried_on` has the dates of sightings that look new, but whose site still served the earlier posts.
    """
    seen = sorted((each for each in sightings if each.shows != Shows.NOTHING), key=lambda each: each.date)
    if not (sites := _sites(seen, carried_on)):
        return None
    honest = [site for site in sites if site[0].shows == Shows.SITE] or sites
    own = next((site for site in honest if any(each.is_blog for each in site)), honest[0])
    if hint and (nearest := min(seen, key=lambda each: abs(each.date - hint))).shows == Shows.SITE:
        own = next(site for site in sites if nearest in site)
    earlier, later = [s for s in seen if s.date < own[0].date], [s for s in seen if s.date > own[-1].date]
    next_site = next((each for each in later if each.is_site), None)
    lapses = [
        Period(last.date, back.date)
        for last, back in pairwise(own)
        if any(last.date < each.date < back.date for each in seen)
    ]
    return Lifetime(own, earlier[-1] if earlier else None, later[0] if later else None, next_site, lapses)


def _sites(seen: Sequence[Sighting], carried_on: Collection[datetime]) -> list[list[Sighting]]:
    """A blog may lapse and return, and may change its looks while it keeps its name or some posts."""
    sites: list[list[Sighting]] = []
    last: list[Sighting] = []
    for place, sighting in enumerate(seen):
        if not sighting.is_site:
            continue
        unbroken = last if seen[place - 1].is_site else None
        alike = [
            site
            for site in sites
            if any(map(sighting.is_like if site is unbroken else sighting.resumes, site))
        ]
        if last and sighting.date in carried_on and last not in alike:
            alike.append(last)
        last = sorted([sighting, *(each for site in alike for each in site)], key=lambda each: each.date)
        sites = sorted([last, *(site for site in sites if site not in alike)], key=lambda site: site[0].date)
    return sites


def first_looks(dates: Sequence[datetime], hint: datetime | None = None) -> list[datetime]:
    """The first and the last of `dates`, some that are spread over the years, and the nearest to `hint`."""
    if not dates:
        return []
    steps = min(_FIRST_LOOKS, dates[-1].year - dates[0].year + 1)
    marks = [dates[0] + (dates[-1] - dates[0]) * step / steps for step in range(steps + 1)]
    return sorted({min(dates, key=lambda date: abs(date - mark)) for mark in (*marks, *filter(None, [hint]))})


def next_look(dates: Sequence[datetime], lifetime: Lifetime | None) -> datetime | None:
    """Of the `dates` not yet looked at, one that halves the doubt about the blog's end or its beginning."""
    if lifetime is None:
        return dates[len(dates) // 2] if dates else None
    first, last, before, after = lifetime.own[0], lifetime.own[-1], lifetime.before, lifetime.after
    at_end = [date for date in dates if after and last.date < date < after.date]
    at_start = [date for date in dates if before and before.date < date < first.date]
    between = at_end or at_start
    return between[len(between) // 2] if between else None
