"""What ranking reads and writes."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

import orjson

from ..core.folder import Folder
from ..core.models.seeds import Candidate, Liveness, SeedScore, Share
from .database import Row, insert, query, stream, transaction
from .schema import write_meta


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
                    decision, f.liveness, liveness_detail, stated_kind, content_type,
                    genre_of(f.url).genre AS genre
             FROM seed_faces f LEFT JOIN seed_pages USING (page_key) LEFT JOIN decisions USING (seed)
             LEFT JOIN (SELECT record_id, content_type FROM fetches) USING (record_id)"""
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


def one_seed(folder: Folder, seed: str) -> Row | None:
    """A seed with its score's parts, its shares, its near-duplicates and the ranking profile.

    None if it is withheld.
    """
    rows = query(
        folder,
        """SELECT s.* EXCLUDE (text), proxies, evidence, profile_score, learned,
                  kind_evidence, plain_rank, variety,
                  suggested_site, suggested_scope, suggested_because,
                  (SELECT max(rank) FROM visible_seed_scores) AS ranked,
                  (SELECT value FROM seedloft_meta WHERE key = 'profile') AS profile,
                  (SELECT list(sh ORDER BY shared_at, post_id) FROM visible_seed_shares sh WHERE seed = $seed
                  ) AS shared_in,
                  (SELECT list(url ORDER BY rank)
                   FROM visible_seed_faces JOIN visible_seed_scores other USING (seed)
                   WHERE seed <> $seed
                     AND coalesce(other.duplicate_of, seed) = coalesce(s.duplicate_of, $seed)
                  ) AS near_duplicates
           FROM visible_seeds s LEFT JOIN visible_seed_scores USING (seed)
           LEFT JOIN visible_suggested_sites USING (seed) WHERE seed = $seed""",
        seed=seed,
    )
    return rows[0] if rows else None
