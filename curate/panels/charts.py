"""Charts of seeds as inline SVG. They need no script, and each also gives its figures in words."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from markupsafe import Markup

from ...core.folder import Folder
from ...core.models.social import PostClass
from ...core.wording import counted
from ...store.curation.overview import charted_seeds
from ..markup import render

Seed = Mapping[str, Any]
Bars = Sequence[tuple[str, int]]

CLASS_NAMES = {
    PostClass.P1A1: "one post",
    PostClass.PNA1: "one author's chain of posts",
    PostClass.P1AN: "a page edited by many",
    PostClass.PNAN: "a conversation",
}
_SITES_SHOWN = 10
_SCORE_STEPS = 20
_FEWEST_FOR_A_MIDDLE_LABEL = 15  # with fewer, the middle of the axis is not near enough the middle bar


class _Period(NamedTuple):
    name: str
    longest_span: timedelta
    step: timedelta  # at most the period's length, so that none is stepped over
    label: Callable[[datetime], str]


_DAY = timedelta(days=1)
_PERIODS = [
    _Period("Hour (UTC)", 2 * _DAY, timedelta(hours=1), lambda at: f"{at.date()} {at:%H}h"),
    _Period("Day", 60 * _DAY, _DAY, lambda at: str(at.date())),
    _Period("Week from", 365 * _DAY, 7 * _DAY, lambda at: str(at.date() - at.weekday() * _DAY)),
    _Period("Month", 10 * 365 * _DAY, 28 * _DAY, lambda at: str(at.date())[:7]),
    _Period("Year", timedelta.max, 365 * _DAY, lambda at: str(at.year)),
]


def collection_charts(folder: Folder) -> Markup:
    """The charts of every seed that is neither rejected nor withheld."""
    return seed_charts(charted_seeds(folder))


def seed_charts(seeds: Iterable[Seed]) -> Markup:
    """Each seed has `first_shared_at`, `site`, `post_classes` and `score`."""
    if not (seeds := list(seeds)):
        return Markup("<p>There are no seeds to chart.</p>")
    charts = Markup("").join(chart(seeds) for chart in (over_time, by_score, by_site, by_post_class))
    return Markup('<div class="sl-charts">{}</div>').format(charts)


def over_time(seeds: Sequence[Seed]) -> Markup:
    dated = filter(None, (seed["first_shared_at"] for seed in seeds))
    moments = [datetime.fromisoformat(moment).astimezone(UTC) for moment in dated]
    period, bars = time_bars(moments)
    undated = len(seeds) - len(moments)
    note = f"Not shown: {counted(undated, 'seed')} with no date." if undated else ""
    ends = (bars[0][0], bars[-1][0]) if bars else ()
    middle = bars[len(bars) // 2][0] if len(bars) >= _FEWEST_FOR_A_MIDDLE_LABEL else ""
    title = "Seeds by when they were first shared"
    return _chart("columns", title, bars, note, heading=period, ends=ends, middle=middle)


def time_bars(moments: Sequence[datetime]) -> tuple[str, Bars]:
    """The period that suits the span, and the count in each one, the empty ones included."""
    if not moments:
        return "", []
    first, last = min(moments), max(moments)
    period = next(period for period in _PERIODS if last - first <= period.longest_span)
    steps = (first + n * period.step for n in range((last - first) // period.step + 1))
    counts = Counter(map(period.label, moments))
    return period.name, [(label, counts[label]) for label in dict.fromkeys(map(period.label, (*steps, last)))]


def by_score(seeds: Sequence[Seed]) -> Markup:
    scores = [seed["score"] for seed in seeds if seed["score"] is not None]
    counts = Counter(min(int(score * _SCORE_STEPS), _SCORE_STEPS - 1) for score in scores)
    steps = range(_SCORE_STEPS if scores else 0)
    bars = [(f"{n / _SCORE_STEPS:.2f} to {(n + 1) / _SCORE_STEPS:.2f}", counts[n]) for n in steps]
    unranked = len(seeds) - len(scores)
    note = f"Not shown: {counted(unranked, 'seed')} not ranked yet." if unranked else ""
    return _chart("columns", "Seeds by score", bars, note, heading="Score", ends=("0", "1"), middle="0.5")


def by_site(seeds: Sequence[Seed]) -> Markup:
    sites = sorted(Counter(seed["site"] for seed in seeds).items(), key=lambda site: (-site[1], site[0]))
    rest = sites[_SITES_SHOWN:]
    others = f"{counted(sum(count for _, count in rest), 'seed')} on {counted(len(rest), 'other site')}"
    return _chart("rows", "Seeds by site", sites[:_SITES_SHOWN], f"Not shown: {others}." if rest else "")


def by_post_class(seeds: Sequence[Seed]) -> Markup:
    counts = Counter(name for seed in seeds for name in seed["post_classes"])
    bars = [(f"{name}: {words}", counts[name]) for name, words in CLASS_NAMES.items()] if counts else []
    note = "A seed counts in every class that it was shared in." if counts else "None was shared in a post."
    return _chart("rows", "Seeds by post class", bars, note)


def _chart(kind: str, title: str, bars: Bars, note: str, **more: Any) -> Markup:
    peak = max(bars, key=lambda bar: bar[1], default=None)
    return render("chart.html", kind=kind, title=title, bars=bars, note=note, peak=peak, **more)
