"""Correcting a feed's titles and dates before rules are learned from them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...core.models.blogs import FeedEntry
from ..html.document import Document
from ..metadata.dates import same_day
from ..metadata.language import declared_language
from ..metadata.markup import Markup
from ..posts.evidence import agreed_title, better_title, weigh
from ..posts.fallback import marked_body
from ..posts.fields import FieldCandidates, entry_candidates, every_candidate
from ..rules.model import SiteRules

Samples = Sequence[tuple[FeedEntry, Document]]


def corrected(samples: Samples, rules: SiteRules) -> tuple[Samples, SiteRules]:
    """The samples as their pages correct them, and `rules` with what that shows of the feed in `trust`."""
    markups = [Markup(page, marked_body(page.tree)[0]) for _, page in samples]
    offers = [every_candidate(m.document, m, rules, declared_language(m.tree)) for m in markups]
    entries = [entry for entry, _ in samples]
    if _is_one_for_all([(entry.published or "")[:10] for entry in entries], map(_days, offers)):
        rules = _doubting("published", rules)
    offers = _without_template(offers)
    if _is_one_for_all([e.title or "" for e in entries], ({agreed_title(o["title"])} for o in offers)):
        rules = _doubting("title", rules)
    pages = zip(entries, markups, offers, strict=True)
    return [
        (_corrected(entry, markup, found, rules), markup.document) for entry, markup, found in pages
    ], rules


def _corrected(entry: FeedEntry, markup: Markup, offers: FieldCandidates, rules: SiteRules) -> FeedEntry:
    told = entry_candidates(entry)
    if "title" in told:
        is_doubted = rules.trust.get("title", {}).get("feed") == 0
        titles = offers["title"] | {"feed": told["title"]}
        title = agreed_title(titles) if is_doubted else better_title(titles, rules)
        entry = replace(entry, title=title or entry.title)
    if entry.published or entry.published_raw:
        date = weigh(markup, offers, rules, entry, "").one("published")
        if not (date and entry.published and same_day(date, entry.published)):
            entry = replace(entry, published=date, published_raw=None)
    return entry


def _without_template(offers: list[FieldCandidates]) -> list[FieldCandidates]:
    """Drop what most pages say alike: the site's name, and the day of a build or of a sidebar's item."""
    for name, length in (("title", None), ("published", 10)):
        said = Counter(text for page in offers for text in {v[0][:length] for v in page[name].values()})
        usual = {text for text, count in said.items() if count > max(1, len(offers) / 2)}
        offers = [
            o | {name: {s: v for s, v in o[name].items() if v[0][:length] not in usual}} for o in offers
        ]
    return offers


def _days(offers: FieldCandidates) -> set[str | None]:
    return {value[0][:10] for value in offers["published"].values()}


def _is_one_for_all(told: Sequence[str], shown: Iterable[set[str | None]]) -> bool:
    """Whether the feed gives most entries one value, while their pages give several others."""
    value, count = Counter(told).most_common(1)[0] if told else ("", 0)
    others = [own - {value, None} for one, own in zip(told, shown, strict=True) if one == value]
    do_differ = sum(map(bool, others)) * 2 > count and len(set().union(*others)) > 1
    return bool(value) and count > max(1, len(told) / 2) and do_differ


def _doubting(name: str, rules: SiteRules) -> SiteRules:
    return replace(rules, trust=rules.trust | {name: rules.trust.get(name, {}) | {"feed": 0.0}})
