"""Queries about seeds, and what ranking reads and writes."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime

import orjson

from ...core.folder import Folder
from ...core.models.seeds import Candidate, Liveness, SeedScore, Share
from ..database import (
    Connection,
    Row,
    column,
    has_rows,
    in_utc,
    insert,
    query,
    rows_of,
    stream,
    transaction,
    tuples,
)
from ..schema import write_meta

# SQL fragments for queries on the view `seeds`.
IS_KEPT = "decision IS DISTINCT FROM 'rejected' AND NOT withheld"
BEST_FIRST = "rank NULLS LAST, times_shared DESC, url"


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """Which seeds to take, best first. Rejected and withheld ones never are."""

    accepted: bool = False
    top: int | None = None
    min_score: float | None = None


_SELECTED = f"""
    SELECT *, row_number() OVER (ORDER BY {BEST_FIRST}) AS place FROM visible_seeds
    WHERE {IS_KEPT} AND (NOT $accepted OR decision = 'accepted')
      AND ($min_score::DOUBLE IS NULL OR score >= $min_score)
    ORDER BY place LIMIT $top"""


def _parameters(selection: Selection) -> Row:
    return asdict(selection) | {"top": selection.top and min(selection.top, 2**62)}


def selected_urls(folder: Folder, selection: Selection) -> list[str]:
    return column(folder, f"SELECT url FROM ({_SELECTED}) ORDER BY place", **_parameters(selection))


def selected_seeds(folder: Folder, selection: Selection) -> Iterator[Row]:
    sql = f"""WITH provenance AS (
                  SELECT seed, list({{
                      post_id: post_id, post_url: post_url, thread_id: thread_id, thread_title: thread_title,
                      platform: platform, community: community, author: author,
                      shared_at: {in_utc("shared_at")}, url: url, anchor: anchor,
                      context: context, post_classes: post_classes, furniture: furniture
                  }} ORDER BY shared_at, post_id, url) AS shared_in
                  FROM visible_seed_shares GROUP BY seed)
              SELECT url, variants, title, description, site, language, published, blog, s.score,
                     s.flags, flag_reason, {in_utc("flagged_since")} AS flagged_since,
                     note, tags, scope, added, revision,
                     (SELECT url FROM visible_seed_faces WHERE seed = s.duplicate_of) AS duplicate_of,
                     coalesce(proxies, MAP {{}}) AS proxies, coalesce(evidence, MAP {{}}) AS evidence,
                     post_classes, decision, liveness, liveness_detail, recovered_from, times_shared,
                     coalesce(shared_in, []) AS shared_in
              FROM ({_SELECTED}) s LEFT JOIN provenance USING (seed)
              LEFT JOIN visible_seed_scores USING (seed)
              ORDER BY place"""
    return stream(folder, sql, **_parameters(selection))


def pages_to_fetch(folder: Folder) -> list[tuple[str, list[str]]]:
    """Each shared page with no final response yet, and its URLs, unless rejected or withheld."""
    sql = """SELECT page_key, addresses FROM shared_pages LEFT JOIN seed_pages USING (page_key)
             WHERE settled IS NOT TRUE
               AND page_key NOT IN (SELECT seed FROM decisions WHERE decision = 'rejected')
               AND coalesce(landed_key, page_key) NOT IN (FROM withheld_seeds)
             ORDER BY page_key"""
    return tuples(folder, sql)


def shared_pages(folder: Folder, *, unread_only: bool = False) -> list[tuple[str, list[str]]]:
    unread = "ANTI JOIN seed_pages USING (page_key)" if unread_only else ""
    return tuples(folder, f"SELECT page_key, addresses FROM shared_pages {unread} ORDER BY page_key")


def mark_unreachable_if_offline(folder: Folder) -> bool:
    """If no host has ever responded, the network may be down, so mark dead seeds as unreachable instead."""
    if has_rows(folder, "FROM captures"):
        return False
    with transaction(folder) as connection:
        connection.execute("UPDATE seed_pages SET liveness = 'unreachable' WHERE liveness = 'dead'")
        return bool(rows_of(connection, "FROM seed_pages WHERE liveness = 'unreachable' LIMIT 1"))


def one_seed(folder: Folder, seed: str) -> Row | None:
    """A seed with its score's parts, its shares, its near-duplicates and the ranking profile.

    None if it is withheld.
    """
    rows = query(
        folder,
        """SELECT s.* EXCLUDE (text), proxies, evidence, profile_score, learned,
                  (SELECT max(rank) FROM visible_seed_scores) AS ranked,
                  (SELECT value FROM seedloft_meta WHERE key = 'profile') AS profile,
                  (SELECT list(sh ORDER BY shared_at, post_id) FROM visible_seed_shares sh WHERE seed = $seed
                  ) AS shared_in,
                  (SELECT list(url ORDER BY rank)
                   FROM visible_seed_faces JOIN visible_seed_scores other USING (seed)
                   WHERE seed <> $seed
                     AND coalesce(other.duplicate_of, seed) = coalesce(s.duplicate_of, $seed)
                  ) AS near_duplicates
           FROM visible_seeds s LEFT JOIN visible_seed_scores USING (seed) WHERE seed = $seed""",
        seed=seed,
    )
    return rows[0] if rows else None


def settle_unshared_seeds(connection: Connection) -> None:
    """A page that no post shares is a seed only if the curator added it, or accepts it."""
    wanted = "(SELECT seed FROM seed_marks WHERE added OR decision = 'accept')"
    connection.execute(
        f"""DELETE FROM shared_pages WHERE page_key NOT IN (SELECT page_key FROM shares) AND page_key NOT IN (
               SELECT page_key FROM seed_members WHERE seed IN {wanted});
           INSERT INTO shared_pages
               SELECT arg_max(page_key, line), [arg_max(url, line)], arg_max(site, line) FROM seed_log
               WHERE seed IN {wanted} AND seed NOT IN (SELECT seed FROM seed_members) GROUP BY seed;
           DELETE FROM seed_pages WHERE page_key NOT IN (
               SELECT page_key FROM shared_pages UNION SELECT page_key FROM decision_log);
           DELETE FROM seed_scores WHERE seed NOT IN (SELECT seed FROM seed_members)"""
    )


def candidates(folder: Folder) -> list[Candidate]:
    shares: defaultdict[str, list[Share]] = defaultdict(list)
    sql = """SELECT seed, post_id, s.thread_id, s.author, s.url, anchor, context, thread_title, s.platform,
                    shared_at, post_classes, furniture, coalesce(length(text), 0) AS post_length,
                    votes, replies, shares, followers, following, location
             FROM seed_shares s JOIN social_posts ON id = post_id ORDER BY seed, shared_at, post_id, s.url"""
    rows = stream(folder, sql)
    for row in rows:
        row["shared_at"] = row["shared_at"] and datetime.fromisoformat(row["shared_at"])
        row["post_classes"] = tuple(map(sys.intern, row["post_classes"]))
        shares[row.pop("seed")].append(Share(**row))
    sql = """SELECT seed, f.url, f.site, title, description, published, terms, sketch, spam, spam_evidence,
                    decision, f.liveness, liveness_detail
             FROM seed_faces f LEFT JOIN seed_pages USING (page_key) LEFT JOIN decisions USING (seed)"""
    rows = stream(folder, sql)
    seeds = []
    for row in rows:
        row["liveness"] = row["liveness"] and Liveness(row["liveness"])
        seeds.append(Candidate(**row, shares=tuple(shares.pop(row["seed"], ()))))
    return seeds


def replace_scores(folder: Folder, scores: Iterable[SeedScore], profile: Row) -> None:
    with transaction(folder) as connection:
        connection.execute("DELETE FROM seed_scores")
        insert(connection, "seed_scores", scores)
        write_meta(connection, "profile", orjson.dumps(profile).decode())
