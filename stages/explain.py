"""Why a seed ranks where it does."""

from pathlib import Path

import orjson

from ..core.events import Message, present
from ..core.privacy.redaction import redact
from ..core.progress import SILENT, Outcome, Progress
from ..core.text import one_line
from ..core.urls import typed_url, web_url
from ..core.urls.identity import page_key
from ..core.wording import counted
from ..quality.ranking.profiles import contributions
from ..store.curation.marks import marks_on
from ..store.database import Row, visit
from ..store.privacy.withholdings import withheld
from ..store.ranking import one_seed
from .collection import loss_events, open_collection
from .events.exports import ExplainEvent
from .events.seeds import ScoreEvent

_BAR = 10
_MOST_SHARES = 20
_LONGEST_QUOTE = 160


def explain(directory: str | Path, url: str, *, progress: Progress = SILENT) -> Outcome:
    """The seed's score proxy by proxy, and who shared it where. `url` may be any spelling of it."""
    folder = open_collection(directory).folder
    key = page_key(web_url(url) or typed_url(url) or url)
    with visit(folder):
        if (found := marks_on(folder, [key]).get(key)) is None:
            return Outcome().add(ExplainEvent.NOT_A_SEED, url)
        if (seed := one_seed(folder, found["seed"])) is None:
            return Outcome().add(ExplainEvent.WITHHELD)
        seed = redact(seed, withheld(folder))
    lines = [
        *_heading(seed),
        *_whole_site(seed, directory),
        "",
        *_score(seed),
        "",
        *_shares(seed["shared_in"] or []),
    ]
    return Outcome().add(Message.TABLE, lines=lines).extend(loss_events(folder))


def _quote(text: str | None) -> str:
    line = one_line(text or "")
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…"


def _heading(seed: Row) -> list[str]:
    lines = [
        _quote(seed["title"]),
        seed["url"],
        seed["recovered_from"] and f"Recovered from a web archive's copy: {seed['recovered_from']}",
        seed["decision"] and f"You have {seed['decision']} it.",
        seed["clash"] and f"Decisions clash: it was {seed['clash']}. Accept or reject it to settle that.",
        seed["note"] and f"Note: {' / '.join(seed['note'].splitlines())}",
        seed["flags"] and f"Flagged as {', '.join(seed['flags'])}.",
        seed["flag_reason"] and f"Since {seed['flagged_since']:%Y-%m-%d}: {_quote(seed['flag_reason'])}.",
        seed["kinds"] and f"Kind of source: {', '.join(seed['kinds'])} ({seed['kind_evidence']}).",
        seed["blog"] and f"A post of the blog {seed['blog']}",
        *(f"Near-duplicate: {other}" for other in seed["near_duplicates"] or ()),
    ]
    return [line for line in lines if line]


def _whole_site(seed: Row, directory: str | Path) -> tuple[str, ...]:
    if not (home := seed["suggested_site"]):
        return ()
    values = {"scope": seed["suggested_scope"], "reason": seed["suggested_because"], "directory": directory}
    return present(ScoreEvent.WHOLE_SITE, home, **values).lines


def _score(seed: Row) -> list[str]:
    if seed["rank"] is None:
        return ["It has not been ranked yet. Run `seedloft score`."]
    profile = orjson.loads(seed["profile"])
    values = seed["proxies"]
    counting = contributions(profile, values)

    def line(name: str) -> str:
        part = counting.get(name)
        value = part.value if part else values[name]
        bar = "" if value is None else f"{value:.2f} {'█' * round(value * _BAR):·<{_BAR}}"
        share = f"{'-' * part.is_flipped}{part.share:.0%}" if part else ""
        evidence = seed["evidence"][name] + _adjustment(values[name], value)
        return f"  {name:18} {bar:{_BAR + 5}} {share:>5}  {evidence}"

    sections = {
        f"The {profile['combine']} of these, with their weights (a minus: less is better)": counting,
        "Measured, but given no weight": [n for n in values if values[n] is not None and n not in counting],
        "Not known": [name for name in values if values[name] is None and name not in counting],
    }
    lines = [
        f"Rank {seed['rank']:,} of {seed['ranked']:,}, with {seed['score']:.3f} "
        f"by the {profile['name']} profile."
    ]
    if seed["plain_rank"] is None:
        lines.append("An earlier version ranked it. For exact reasons, run `seedloft score --offline`.")
    if seed["duplicate_of"]:
        lines.append("As a near-duplicate it follows the first of its group, whatever its own score.")
    elif seed["variety"] and seed["rank"] != seed["plain_rank"]:
        way = "up" if seed["rank"] < seed["plain_rank"] else "down"
        lines.append(f"Variety moved it {way} from rank {seed['plain_rank']:,}: {seed['variety']}.")
    if seed["learned"]:
        learned = f"Learned from decisions: {seed['learned']} (as of the last ranking)."
        lines.append(f"The proxies give {seed['profile_score']:.3f}. {learned}")
    for title, names in sections.items():
        lines += ["", title, *map(line, names)] if names else []
    return lines


def _adjustment(measured: float | None, counts_as: float | None) -> str:
    if measured == counts_as:
        return ""
    if measured is None:
        return f" (not known, so taken as {'middling' if counts_as else 0})"
    return f" (measured as {measured:.2g}, and scaled to the collection's highest)"


def _shares(shares: list[Row]) -> list[str]:
    lines = [f"Shared in {counted(len({share['post_id'] for share in shares}), 'post')}"]
    for share in shares[:_MOST_SHARES]:
        when = f"{share['shared_at']:%Y-%m-%d}" if share["shared_at"] else "no date"
        where = " ".join(filter(None, (share["platform"], share["community"])))
        notes = ", ".join([*share["post_classes"], *["discounted"] * share["furniture"]])
        who = f"{share['author'] or 'someone'} on {where}"
        who = "your own list" if share["platform"] == "curator" else who
        lines.append(f"  {when}  {_quote(who)}" + (f" [{notes}]" if notes else ""))
        quote = _quote(share["context"] or share["anchor"])
        details = filter(None, (quote and f"“{quote}”", share["post_url"]))
        lines += [f"              {detail}" for detail in details]
    if len(shares) > _MOST_SHARES:
        lines.append(f"  and {len(shares) - _MOST_SHARES:,} more, in the table seed_shares")
    return lines
