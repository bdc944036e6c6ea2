"""Why seeds are captured, and which were recovered from a web archive."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping
from datetime import datetime

from ...core.decoding import decode_saved
from ...core.files import write_whole
from ...core.folder import Folder
from ...core.models.captures import Provenance
from ..database import TEXTS, column, json_list, stream


def provenance(folder: Folder, chosen_by: Mapping[str, str]) -> list[Provenance]:
    """The provenance of each seed URL in `chosen_by`, in that order. Call with the work lock held."""
    sql = f"""SELECT url, score, rank, first_shared_at, coalesce(posts, []) AS posts FROM seeds
              LEFT JOIN (SELECT seed, list(DISTINCT post_id) AS posts FROM seed_shares GROUP BY seed)
                  USING (seed)
              WHERE url IN {TEXTS.format("$urls")}"""
    rows = stream(folder, sql, urls=json_list(chosen_by))
    salt = _salt(folder)
    found = {
        row["url"]: Provenance(
            seed=row["url"],
            chosen_by=chosen_by[row["url"]],
            score=row["score"],
            rank=row["rank"],
            first_shared_at=row["first_shared_at"] and datetime.fromisoformat(row["first_shared_at"]),
            shared_in=tuple(sorted(_opaque_id(salt, post) for post in row["posts"])),
        )
        for row in rows
    }
    return [found[url] for url in chosen_by if url in found]


def _salt(folder: Folder) -> str:
    """The salt for hashes of post ids in WARCs. Without it, anyone given a WARC could guess the ids."""
    if folder.salt.exists() and (salt := decode_saved(folder.salt.read_bytes()).strip()):
        return salt
    write_whole(folder.salt, f"{(salt := secrets.token_hex(16))}\n".encode(), secret=True)
    return salt


def _opaque_id(salt: str, post_id: str) -> str:
    return hashlib.sha256(f"{salt} {post_id}".encode()).hexdigest()


def recovered_seeds(folder: Folder) -> set[str]:
    return set(column(folder, "SELECT url FROM seeds WHERE recovered_from IS NOT NULL"))


def seeds_marked_noarchive(folder: Folder, urls: Iterable[str]) -> int:
    sql = f"""SELECT count(DISTINCT url) FROM captures
              WHERE contains(robots, 'noarchive') AND url IN {TEXTS.format("$urls")}"""
    return column(folder, sql, urls=json_list(urls))[0]
