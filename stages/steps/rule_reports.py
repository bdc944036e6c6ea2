"""What the curator's own rules came to, in words: records, misses and failed checks."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from ...core.errors import UsageError
from ...core.events import Level, Message
from ...core.files import modified_at
from ...core.folder import Folder
from ...core.progress import Outcome
from ...core.urls import typed_url
from ...core.wording import counted, listed
from ...extract.rules.model import FIELDS, HAND, LEARNED, TAUGHT
from ...sources.records.walk import RecordSite
from ...store.database import Row
from ...store.queries.blogs import earlier_harvests
from ...store.queries.declared_records import (
    failed_check_counts,
    has_posts_read_since,
    parts_read,
    record_sets,
)
from ...store.queries.teaching import post_count, source_counts
from ..events.rules import RuleEvent
from .rule_files import last_changed, load_rules, may_have_own_rules, places_above, read_layer, rule_path

_PROBLEMS_NAMED = 5
_FALLBACK_NAMES = {LEARNED: "the learned rule", TAUGHT: "the taught rule"}
FAILED = {"required": "missing", "pattern": "not of the pattern", "type": "not of the type"}


def sum_up_rules(
    folder: Folder, outcome: Outcome, sites: Collection[str] | None = None, no_record: Level | None = None
) -> None:
    """For these sites and blogs, or for all. With `no_record`, empty sets are reported at that level."""
    sets = [row for row in record_sets(folder) if sites is None or row["site"] in sites]
    failed = [row for row in failed_check_counts(folder) if sites is None or row["site"] in sites]
    blogs = {row.blog for row in earlier_harvests(folder)} if sites is None else sites
    if lines := list(_table(folder, sorted(blogs), sets, failed)):
        outcome.add(Message.TABLE, lines=lines)
    if sets:
        outcome.counts["records"] = sum(row["records"] for row in sets)
    if failed:
        outcome.counts["failed_checks"] = sum(row["failed"] for row in failed)
    for row in (row for row in sets if no_record and not row["records"]):
        site, file = row["site"], rule_path(folder, row["site"])
        outcome.add(RuleEvent.NO_RECORD, site, no_record, name=row["name"], file=file, directory=folder.root)


def _table(folder: Folder, blogs: list[str], sets: list[Row], failed: list[Row]) -> Iterator[str]:
    checks: defaultdict[tuple[str, str | None], list[str]] = defaultdict(list)
    for row in failed:
        checks[row["site"], row["name"]].append(_describe_check(row))
    for (site, name), lines in checks.items():
        if name is None:
            yield from (f"{site}  checks that posts failed", *lines)
    for blog in blogs:
        if may_have_own_rules(folder, blog) and (lines := list(_fallbacks(folder, blog))):
            yield from (f"{blog}  where your rules found nothing", *lines)
    for row in sets:
        yield from (*_describe_set(row), *checks[row["site"], row["name"]])


def _fallbacks(folder: Folder, blog: str) -> Iterator[str]:
    """For each part that has a curator's rule: on how many posts a fallback had to be used."""
    try:
        rules = load_rules(folder, blog)
    except UsageError:  # the commands that use the file name its mistake
        return
    blocks = {"body": rules.body, **rules.picks, "comments": (rules.comments,) if rules.comments else ()}
    own = {part: each[0].origin for part, each in blocks.items() if each and each[0].origin != LEARNED}
    if not own:
        return
    rows, total = source_counts(folder, blog, last_changed(folder, blog)), post_count(folder, blog)
    for part, origin in own.items():
        if not (others := [row for row in rows if row["part"] == part and row["source"] != origin]):
            continue
        answered: Counter[str] = Counter()
        for row in others:
            answered[_FALLBACK_NAMES.get(row["source"], "the feed or the page's markup")] += row["posts"]
        who = listed([f"{name} answered on {count:,}" for name, count in answered.most_common()])
        read = others[0]["read"]
        posts = counted(read, "post") + ("" if read == total else " read since the rules changed")
        yield f"    {part}: {who} of {posts}, such as {others[0]['url']}"


def _describe_set(row: Row) -> list[str]:
    found = f"{counted(row['records'], 'record')} on {counted(row['pages'], 'page')}"
    notes = row["problems"][:_PROBLEMS_NAMED]
    if more := len(row["problems"]) - len(notes):
        notes.append(f"and {more:,} more, in the table record_sets")
    if row["gone"]:
        notes.append(f"{counted(row['gone'], 'record')} kept that only earlier captures show")
    return [f"{row['site']}  {row['name']}: {found}", *(f"    {note}" for note in notes)]


def _describe_check(row: Row) -> str:
    example = f"“{' '.join(row['found'].split())[:60]}” " if row["found"] else ""
    # A post's usual fields fall back on another source, so they need not be missing.
    falls_back = row["name"] is None and row["kind"] == "required" and row["field"] in ("body", *FIELDS)
    fault = "not found by your rule" if falls_back else FAILED[row["kind"]]
    return f"    {row['field']}: {row['failed']:,} {fault}, such as {example}on {row['url']}"


def note_idle_rules(folder: Folder, blogs: Iterable[str], outcome: Outcome) -> None:
    """Warn of hand-written rules that read nothing. A fallback would otherwise hide a mistyped one."""
    for blog in blogs:
        layer = read_layer(path := rule_path(folder, blog))
        stated = {*layer.rules.picks, *(f"fields.{name}" for name in layer.rules.fields)}
        written = layer.parts & (stated | {"body"} if layer.rules.body else stated)
        if not written or not has_posts_read_since(folder, blog, modified_at(path)):
            continue  # a harvest reads only new posts, so the rule may be yet to be tried
        if idle := sorted(written - parts_read(folder, blog, HAND)):
            outcome.add(RuleEvent.IDLE, path, parts=[f"`{part}`" for part in idle], directory=folder.root)


def note_unused_files(
    folder: Folder, urls: Iterable[str], sites: Iterable[RecordSite], outcome: Outcome
) -> None:
    """Warn of rules files that match no site. A misnamed one would otherwise be ignored in silence."""
    harvests = {blog.address: blog.blog for blog in earlier_harvests(folder)}
    above = {address: places_above(url) for address in urls if (url := typed_url(address))}
    # Until a blog is harvested, any folder above its URL may turn out to be its home.
    awaited = (place for address, places in above.items() if address not in harvests for place in places)
    used = {rule_path(folder, url) for url in (*(site.site for site in sites), *harvests.values(), *awaited)}
    near = {rule_path(folder, place).stem: places[0] for places in above.values() for place in places}
    for path in sorted(folder.rules.glob("[!.]*")):
        if path.is_file() and path not in used and path.name.lower().endswith((".toml", ".txt", ".rtf")):
            meant = near.get(path.name.lower().removeprefix("www.").partition(".toml")[0], "URL")
            outcome.add(RuleEvent.UNUSED_FILE, path, directory=folder.root, site=meant)
