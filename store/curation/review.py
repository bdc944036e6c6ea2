"""What the review notebook reads. Seeds are filtered and paged here, and withheld ones are never shown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import duckdb
import orjson

from ...core.errors import UsageError
from ...core.folder import Folder
from ...core.models.recrawl import Flag
from ..database import TEXTS, Row, column, connect, connect_alone, json_list, query, rows_of, tuples, visit
from ..queries.seeds import BEST_FIRST, DATED_SEEDS, FILTERS
from ..schema import read_meta
from .marks import has_clashes

FLAGS = {
    "spam": "list_contains(flags, 'spam')",
    "adult": "list_contains(flags, 'adult')",
    "clash": "clash IS NOT NULL",
    "near-duplicate": "duplicate_of IS NOT NULL",
    "lost since capture": "flag_reason IS NOT NULL",
    **{flag.value: f"list_contains(flags, '{flag}')" for flag in Flag},
    "none of those": "len(flags) = 0 AND duplicate_of IS NULL",
    "site suggested whole": "seed IN (SELECT seed FROM visible_suggested_sites)",
    "blog post": "blog IS NOT NULL",
    "added by hand": "added",
    "has a note": "note IS NOT NULL",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    """A seed must meet every field that is set."""

    words: tuple[str, ...] = ()
    site: str = ""
    post_class: str = ""
    platform: str = ""
    language: str = ""
    since: date | None = None
    until: date | None = None
    lowest: float | None = None  # score, as shown to two places
    highest: float | None = None
    decision: str = ""  # accepted, rejected or undecided
    flag: str = ""
    liveness: str = ""
    tag: str = ""
    group: str = ""  # a micro-collection's id
    telling_first: bool = False  # in place of best first: the seeds from which the ranking would learn most


_LANGUAGE = "lower(split_part(language, '-', 1))"
_IN_GROUPS = "(SELECT id, title, post_class, links, unnest(post_ids) AS post_id FROM micro_collections)"
_CONDITIONS = {
    # A whole site is decided at one key, so a platform must not stand for the blogs on its subdomains.
    "site": "$site IN (site, site_host(url))",
    "post_class": """seed IN (SELECT seed FROM visible_seed_shares
                               WHERE list_contains(post_classes, $post_class))""",
    "platform": "seed IN (SELECT seed FROM visible_seed_shares WHERE platform = $platform)",
    "language": f"{_LANGUAGE} = $language",
    "lowest": "round(score, 2) >= $lowest",
    "highest": "round(score, 2) <= $highest",
    "decision": "coalesce(decision, 'undecided') = $decision",
    **{name: FILTERS[name] for name in ("since", "until", "liveness", "tag")},
    "group": f"""seed IN (SELECT seed FROM visible_seed_shares JOIN {_IN_GROUPS} USING (post_id)
                           WHERE id = $group)""",
}
_HAS_WORD = """(
    contains(strip_accents(lower(concat_ws(' ', title, description, url, note, tags))), {0})
    OR seed IN (SELECT seed FROM visible_seed_shares
                WHERE contains(strip_accents(lower(anchor || ' ' || context)), {0})))"""


def _where(wanted: Filter) -> tuple[str, Row]:
    values = {name: value for name in _CONDITIONS if (value := getattr(wanted, name)) not in (None, "")}
    values |= {name: [values[name]] for name in values.keys() & {"liveness", "tag"}}
    words = {f"word_{number}": word for number, word in enumerate(wanted.words)}
    conditions = [
        FLAGS.get(wanted.flag, "true"),
        *(_CONDITIONS[name] for name in values),
        *(_HAS_WORD.format(f"strip_accents(lower(${name}))") for name in words),
    ]
    return " AND ".join(conditions), values | words


def queue_page(folder: Folder, wanted: Filter, size: int, *, after: int = 0, before: int = 0) -> list[Row]:
    """The matching seeds next to a `place` in the whole ranking, each with its `position` among `matching`.

    Paging is by place, not by page number, or deciding on a page of undecided seeds would skip the next.
    """
    where, values = _where(wanted)
    order = f"telling NULLS LAST, {BEST_FIRST}" if wanted.telling_first else BEST_FIRST
    side = "place < $edge ORDER BY place DESC" if before else "place > $edge ORDER BY place"
    sql = f"""WITH placed AS (
                  SELECT *, row_number() OVER (ORDER BY {order}) AS place
                  FROM {DATED_SEEDS} LEFT JOIN (SELECT seed, telling FROM visible_seed_scores) USING (seed)),
              matches AS (
                  SELECT seed, url, site, rank, score, flags, duplicate_of, liveness, liveness_detail,
                         title, description, day, dated_by_page, times_shared, blog, record_id, place,
                         flag_reason, flagged_since,
                         row_number() OVER (ORDER BY place) AS position, count(*) OVER () AS matching
                  FROM placed WHERE {where})
              FROM (FROM matches WHERE {side} LIMIT $size) ORDER BY place"""
    with connect(folder.database) as connection:
        rows = rows_of(connection, sql, **values, edge=before or after, size=size)
        details = rows_of(connection, _DETAILS, seeds=json_list(row["seed"] for row in rows))
    by_seed = {row["seed"]: row for row in details}
    return [row | by_seed[row["seed"]] for row in rows]


_DETAILS = f"""
    WITH page(seed) AS {TEXTS.format("$seeds")},
    shared AS MATERIALIZED (FROM visible_seed_shares SEMI JOIN page USING (seed)),
    quotes AS (
        SELECT seed, list({{anchor: anchor, context: context, thread_title: thread_title, url: url}}
                          ORDER BY furniture, shared_at, post_id)[:10] AS shares
        FROM shared GROUP BY seed),
    largest AS (
        SELECT seed, arg_max({{id: id, title: title}}, (links, id)) AS "group"
        FROM shared JOIN {_IN_GROUPS} USING (post_id) GROUP BY seed),
    openings AS (
        SELECT seed, left(text, 400) AS opening FROM visible_seed_faces SEMI JOIN page USING (seed)
        JOIN visible_seed_pages USING (page_key) WHERE description IS NULL)
    SELECT seed, coalesce(shares, []) AS shares, "group", opening, proxies, evidence, profile_score, learned,
           suggested_site
    FROM page LEFT JOIN quotes USING (seed) LEFT JOIN largest USING (seed) LEFT JOIN openings USING (seed)
    LEFT JOIN visible_seed_scores USING (seed) LEFT JOIN visible_suggested_sites USING (seed)"""


def matching_seeds(folder: Folder, wanted: Filter) -> dict[str, int]:
    """The revision of each seed that matches the filter."""
    where, values = _where(wanted)
    return dict(tuples(folder, f"SELECT seed, revision FROM {DATED_SEEDS} WHERE {where}", **values))


def standing(folder: Folder, seeds: Iterable[str]) -> Row:
    """How far the review has come, and the curators' `marks` on these seeds."""
    return query(
        folder,
        f"""SELECT count(*) AS seeds, count(rank) AS ranked,
                   count(*) FILTER (decision = 'accepted') AS accepted,
                   count(*) FILTER (decision = 'rejected') AS rejected,
                   count(clash) AS clashes, coalesce(max(revision), 0) AS revision,
                   coalesce(list({{seed: seed, decision: decision, note: note, tags: tags, scope: scope,
                                   clash: clash}})
                            FILTER (seed IN {TEXTS.format("$seeds")}), []) AS marks,
                   coalesce(list_sort(list_distinct(flatten(list(tags) FILTER (len(tags) > 0)))), []) AS tags
            FROM visible_seeds""",
        seeds=json_list(seeds),
    )[0]


def clashes(folder: Folder) -> list[Row]:
    sql = f"SELECT url, clash FROM visible_seeds WHERE clash IS NOT NULL ORDER BY {BEST_FIRST}"
    return query(folder, sql) if has_clashes(folder) else []


def filter_choices(folder: Folder, most: int) -> dict[str, list[str]]:
    """The commonest values of each field that the collection has."""
    sources = {
        "site": f"SELECT site FROM {DATED_SEEDS}",
        "language": f"SELECT {_LANGUAGE} FROM visible_seed_pages",
        "platform": "SELECT platform FROM social_posts",
    }
    commonest = """SELECT value FROM ({}) AS found(value) WHERE value <> ''
                   GROUP BY value ORDER BY count(*) DESC, value LIMIT $most"""
    with visit(folder):
        return {name: column(folder, commonest.format(source), most=most) for name, source in sources.items()}


def ranking_in_force(folder: Folder) -> Row | None:
    """The profile of the last ranking, its proxies' `means`, and a digest of the `ordering`."""
    with connect(folder.database) as connection:
        if (stored := read_meta(connection).get("profile")) is None:
            return None
        profile = orjson.loads(stored)
        names = {f"name_{number}": name for number, name in enumerate(profile["weights"])}
        columns = ", ".join(f"avg(proxies[${key}]) AS {key}" for key in names)
        digest = "bit_xor(hash(concat(rank, seed)))::VARCHAR AS ordering"
        [found] = rows_of(connection, f"SELECT {columns}, {digest} FROM seed_scores", **names)
    means = {name: found[key] for key, name in names.items()}
    return profile | {"means": means, "ordering": found["ordering"]}


def ranks(folder: Folder) -> dict[str, int]:
    return dict(tuples(folder, "SELECT seed, rank FROM visible_seed_scores"))


def seed_in_full(folder: Folder, seed: str, longest_text: int) -> Row | None:
    """A seed with its score's parts, shares, micro-collections, near-duplicates and site."""
    sql = f"""SELECT s.* REPLACE (left(text, $longest) AS text), length(text) > $longest AS text_is_cut,
                     proxies, evidence, profile_score, learned, curator, decided_at,
                     kind_evidence, plain_rank, variety, suggested_site, suggested_because
              FROM {DATED_SEEDS} s LEFT JOIN visible_seed_scores USING (seed)
              LEFT JOIN visible_suggested_sites USING (seed)
              LEFT JOIN visible_decisions USING (seed) WHERE seed = $seed"""
    with connect(folder.database) as connection:
        found = rows_of(connection, sql, seed=seed, longest=longest_text)
        if not found:
            return None
        [row] = found
        where = {"url": row["url"], "site": row["site"]}
        return row | {
            "shares": rows_of(connection, _SHARES, seed=seed),
            "groups": rows_of(connection, _GROUPS, seed=seed),
            "near_duplicates": rows_of(connection, _COPIES, seed=seed, head=row["duplicate_of"] or seed),
            "site_figures": rows_of(connection, _SITE_FIGURES, site=row["site"])[0],
            "site_genre": rows_of(connection, "SELECT genre_of($url) AS found", url=row["url"])[0]["found"],
            "site_profile": next(iter(rows_of(connection, _SITE_PROFILE, **where)), None),
        }


_SHARES = "FROM visible_seed_shares WHERE seed = $seed ORDER BY furniture, shared_at, post_id"
_GROUPS = f"""SELECT DISTINCT id, title, post_class, links
              FROM visible_seed_shares JOIN {_IN_GROUPS} USING (post_id)
              WHERE seed = $seed ORDER BY links DESC, id"""
_COPIES = f"""SELECT url, title, rank, decision FROM {DATED_SEEDS}
              WHERE seed <> $seed AND $head IN (seed, duplicate_of) ORDER BY rank"""
_SITE_FIGURES = f"""SELECT count(*) AS seeds, count(*) FILTER (decision = 'accepted') AS accepted,
                           count(*) FILTER (decision = 'rejected') AS rejected
                    FROM {DATED_SEEDS} WHERE site = $site"""
# The view `sites` would work out every site's links to give one profile.
_SITE_PROFILE = """FROM visible_site_profiles
                   WHERE site_host(address) = site_host($url) AND starts_with(site_key($url), site_key)
                      OR rtrim(site_key, '/') = $site
                   ORDER BY length(site_key) DESC LIMIT 1"""


def own_query(folder: Folder, sql: str) -> Sequence[Row]:
    """A curator's own SQL, on a connection that cannot change the collection."""
    try:
        with connect_alone(folder.database) as connection:
            return rows_of(connection, sql)
    except duckdb.Error as error:
        raise UsageError(f"DuckDB cannot run that query. {error}") from None
