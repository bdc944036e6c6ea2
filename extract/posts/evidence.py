"""Weighing what a post's page says against its feed entry, and a curator's rules above both."""

from collections.abc import Iterator
from datetime import datetime
from difflib import SequenceMatcher

from ...core.models.blogs import FailedCheck, FeedEntry
from ...core.text import one_line
from ..html.document import Document
from ..html.matching import elements
from ..metadata.dates import date_on_page, has_ambiguous_zone, parse_date, same_day
from ..metadata.language import declared_language
from ..metadata.markup import Markup
from ..metadata.publication import in_authors_time, is_swapped, is_utc, is_zero, same_instant
from ..metadata.titles import is_cut, is_spoiled
from ..rules.model import LEARNED, SiteRules
from ..rules.values import ValueReader, Values, typed_for
from ..words import letters, words
from .fields import (
    HEARD,
    Chosen,
    FieldCandidates,
    Value,
    agree,
    as_text,
    by_origin,
    choose,
    entry_candidates,
    trust_in,
)

_HEADINGS = ("rule", "microformats", "microdata", "html")
_TRUSTED = 0.6


def weigh(
    markup: Markup,
    offers: FieldCandidates,
    rules: SiteRules,
    entry: FeedEntry | None,
    text: str,
    fetched_at: datetime | None = None,
) -> Chosen:
    """The post's fields. `offers` are the page's, and `text` is the post's body."""
    doubted = []
    if entry:
        offers = _with_entry(offers, entry, markup.document)
    offers = offers | {"published": _without_subject_date(offers["published"], markup, rules)}
    if entry:
        if better_title(offers["title"], rules):
            doubted.append("title")
        if _is_date_in_doubt(entry, offers["published"], rules):
            doubted.append("published")
    chosen = choose(offers, rules, text, doubted=doubted, url=markup.document.url, fetched_at=fetched_at)
    _prefer_heading(chosen, offers["title"], rules)
    _prefer_authors_time(chosen, offers["published"], markup, rules)
    if entry and entry.published_raw and "feed" not in offers["published"]:  # such as the year 1
        chosen.disagreements.setdefault("published", {})["feed"] = entry.published or entry.published_raw
    return chosen


def agreed_title(titles: dict[str, Value]) -> str | None:
    """The page's heading, if its <title> or its markup says the same."""
    said = [letters(value[0]) for source, value in titles.items() if source not in (*_HEADINGS, "feed")]
    in_tab = letters(titles.get("page-title", ("",))[0])
    for heading in (titles[source][0] for source in _HEADINGS if source in titles):
        if (key := letters(heading)) in said or in_tab.startswith(key) or in_tab.endswith(key):
            return heading
    return None


def better_title(titles: dict[str, Value], rules: SiteRules) -> str | None:
    """The title that the page's witnesses agree on, if the feed's is a spoiled form of it."""
    if "feed" not in titles or not (title := agreed_title(titles)):
        return None
    told = titles["feed"][0]
    if letters(told) == letters(title):
        return None
    said = [value[0] for source, value in titles.items() if source not in (*_HEADINGS, "feed")]
    if told.endswith(title):  # a label is part of the title if the page's head has it too
        is_backed = any(letters(told) in letters(other) for other in said)
    elif title.startswith(told) and not is_cut(told):  # the heading may hold a subtitle
        is_backed = told in said or not any(title in other for other in said)
    else:
        is_backed = False
    return title if not is_backed and is_spoiled(told, title, rules.site_names) else None


def _without_subject_date(dates: dict[str, Value], markup: Markup, rules: SiteRules) -> dict[str, Value]:
    """A date guessed from the body's first words may be that of an event, so it is only a last resort."""
    if "html" not in dates or trust_in("published", rules)["html"] > _TRUSTED:
        return dates
    others = {source: value for source, value in dates.items() if source != "html"}
    if not others or dates["html"][0][:10] in {date[:10] for (date,) in others.values()}:
        return dates
    document = markup.document
    mentioned = date_on_page(
        markup.opening(), document.url, rules.date_order, declared_language(document.tree)
    )
    return others if mentioned == dates["html"][0] else dates


def _is_date_in_doubt(entry: FeedEntry, offers: dict[str, Value], rules: SiteRules) -> bool:
    """Whether the feed's date seems to be that of an edit or an import, or has day and month swapped."""
    dates = {source: value[0] for source, value in offers.items() if not is_zero(value[0])}
    told = dates.pop("feed", None)
    if told is None or same_day(told, dates.get("url", "0001-01-01")):
        return False
    trust = trust_in("published", rules)
    others = {s: date for s, date in dates.items() if trust[s] >= HEARD and not same_day(date, told)}
    earlier = [source for source, date in others.items() if date < told]
    if entry.is_date_of_edit and earlier:
        return True
    if any(is_swapped(told, date) for source, date in others.items() if source not in ("rule", "html")):
        return True
    trusted = [source for source in dates if trust[source] > _TRUSTED]
    return len(trusted) > 1 and set(trusted) <= set(earlier) and len({dates[s][:10] for s in trusted}) == 1


def _prefer_heading(chosen: Chosen, titles: dict[str, Value], rules: SiteRules) -> None:
    """Where nothing is learned, take the heading over its rewording for search engines."""
    source = chosen.sources.get("title")
    if source not in ("json-ld", "opengraph", "meta") or "html" not in titles or rules.trust.get("title"):
        return
    stated, heading = words(titles[source][0])[:50], words(titles["html"][0])[:50]
    if "".join(stated) not in "".join(heading) and SequenceMatcher(None, stated, heading).ratio() > 0.5:
        _put(chosen, "title", titles["html"], "html")


def _prefer_authors_time(chosen: Chosen, offers: dict[str, Value], markup: Markup, rules: SiteRules) -> None:
    """Tell a date that is given in UTC by the author's own clock or day, where a witness shows them."""
    if (date := chosen.one("published")) is None or (len(date) > 19 and not is_utc(date)):
        return
    trust = trust_in("published", rules)
    instants = {s: told for s, (told,) in offers.items() if is_utc(told) and same_day(told, date)}
    utc = date if is_utc(date) else next((told for s, told in instants.items() if trust[s] >= HEARD), None)
    if utc is None:
        return
    found = in_authors_time(utc, _local_dates(utc, offers, markup, rules))
    if found and (len(found[1]) > 10 or is_utc(date)):
        chosen.sources["published"], chosen.values["published"] = found[0], (found[1],)
    if len(chosen.values["published"][0]) == 10 and chosen.values["published"][0] != utc[:10]:
        chosen.disagreements["published"] = chosen.disagreements.get("published", {}) | instants


def _local_dates(
    utc: str, offers: dict[str, Value], markup: Markup, rules: SiteRules
) -> Iterator[tuple[str, str]]:
    """Sources and their dates: what is stated, then what a reader is shown, and last the URL."""
    yield from ((s, date) for s, (date,) in offers.items() if len(date) > 10 or s == "rule")
    document, is_shown = markup.document, False
    language = declared_language(document.tree)

    def near(text: str | None) -> str | None:
        for order in [rules.date_order] if rules.date_order else ["dmy", "mdy"]:
            if (date := date_on_page(text or "", document.url, order, language)) and same_day(date, utc):
                return date
        return None

    picks = rules.picks.get("published", ())
    ruled = (node for pick in picks for node in elements(document.tree, pick.select)[:1])
    for source, nodes in (("rule", ruled), ("html", markup.dated_elements())):
        for node in nodes:
            if shown := near(node.text(separator=" ")[:200]):
                is_shown = True
                yield source, shown
            if stated := near(node.attributes.get("datetime")):
                yield source, stated
        if is_shown:
            break
    else:
        yield from (("html", date) for date in map(near, markup.datelines(rules.site_names)) if date)
    is_url_trusted = trust_in("published", rules)["url"] >= HEARD
    yield from ((s, date) for s, (date,) in offers.items() if s != "url" or is_url_trusted)


def unread_markup(rules: SiteRules) -> tuple[str, ...]:
    """The kinds of markup that a curator has ruled out. A kind that the training pages lacked is read."""
    return rules.absent_markup if "absent_markup" in rules.declared else ()


def _with_entry(offers: FieldCandidates, entry: FeedEntry, document: Document) -> FieldCandidates:
    told = entry_candidates(entry)
    if "published" in told and entry.published_raw:
        told["published"] = (_with_zone(told["published"][0], entry.published_raw, offers, document),)
    offers = offers | {name: offers[name] | {"feed": value} for name, value in told.items()}
    if entry.html and not entry.title:
        offers["title"] = {source: title for source, title in offers["title"].items() if source == "rule"}
    return offers


def _with_zone(date: str, written: str, offers: FieldCandidates, document: Document) -> str:
    """The feed's date, with a named zone read by what the page tells of it. Stored entries may lack it."""
    if len(date) > 19 and not has_ambiguous_zone(written):
        return date
    on_page = (told for (told,) in offers["published"].values() if len(told) > 19 and not is_utc(told))
    if stated := next((told for told in on_page if told[:16] == date[:16]), None):
        return date[:19] + stated[19:]
    again = parse_date(written, None, declared_language(document.tree))
    is_news = again and again[:19] == date[:19] and (len(date) <= 19 or again != parse_date(written))
    return again if again and is_news else date


def overrule(chosen: Chosen, document: Document, rules: SiteRules, body_source: str) -> Values:
    """Put the values of hand-written and taught rules in `chosen`, above even the feed's.

    Returns the custom fields and all failed checks. A check fails even if another source supplies
    the value, since that is how a change of theme shows.
    """
    reader, failed = ValueReader(document, rules), []
    own_body = [rule for rule in rules.body if rule.origin != LEARNED]
    if any(rule.required for rule in own_body) and all(rule.origin != body_source for rule in own_body):
        failed.append(FailedCheck("body", "required"))
    for name, picks in rules.picks.items():
        own = [typed_for(name, pick) for pick in picks if pick.origin != LEARNED]
        found: list[str] = []
        for picks_of_a_file in by_origin(own):
            for alternatives in [[pick] for pick in picks_of_a_file] if name == "tags" else [picks_of_a_file]:
                value, pick, checks = reader.read(name, alternatives, document.tree)
                failed += checks
                texts = [one_line(text) for text in (value if isinstance(value, list) else [value or ""])]
                if pick and (texts := list(filter(None, texts))):
                    found += texts if name == "tags" else [", ".join(texts)]
                    _put(chosen, name, tuple(dict.fromkeys(found)), pick.origin)
            if found:
                break
    custom = reader.read_all(rules.fields, document.tree)
    return Values(custom.values, (*failed, *custom.failed))


def _put(chosen: Chosen, name: str, value: tuple[str, ...], origin: str) -> None:
    before, source = chosen.values.get(name), chosen.sources.get(name, origin)
    if (
        before
        and name == "published"
        and (before[0].startswith(value[0]) or (is_utc(value[0]) and same_instant(before[0], value[0])))
    ):
        value = before  # the same day told more exactly, or the same instant by the author's clock
    others = chosen.disagreements.pop(name, {}) | ({source: as_text(name, before)} if before else {})
    others = {s: text for s, text in others.items() if s not in (LEARNED, origin)}
    if others := {s: t for s, t in others.items() if not agree(name, _as_value(name, t), value)}:
        chosen.disagreements[name] = others
    chosen.values[name], chosen.sources[name] = value, origin


def _as_value(name: str, text: str) -> tuple[str, ...]:
    return tuple(text.split(", ")) if name == "tags" else (text,)
