"""What `collect` needs to know before it asks the platforms who else shared a seed."""

from collections.abc import Iterable

from ..core.folder import Folder
from ..core.models.captures import Failure
from .database import TEXTS, Row, column, json_list, query


def leading_seeds(folder: Folder, last_rank: int, share_of_best: float) -> list[Row]:
    """The accepted seeds, and then the best undecided ones, each with every spelling that was shared."""
    sql = """SELECT url, variants FROM visible_seeds
             WHERE decision = 'accepted'
                OR (decision IS NULL AND rank <= $last_rank AND duplicate_of IS NULL
                    AND NOT list_contains(flags, 'spam')
                    AND score >= $share * (SELECT max(score) FROM visible_seed_scores))
             ORDER BY decision NULLS LAST, rank NULLS LAST, url"""
    return query(folder, sql, last_rank=last_rank, share=share_of_best)


def rejected_keys(folder: Folder) -> set[str]:
    """The page keys of rejected seeds, and of the pages that were merged with them."""
    sql = """SELECT unnest([seed, page_key]) FROM seed_marks LEFT JOIN seed_members USING (seed)
             WHERE reject_line IS NOT NULL"""
    return set(filter(None, column(folder, sql)))


def private_urls(folder: Folder) -> list[str]:
    """The URLs that were fetched with a login, asked for one, or are on a private network."""
    sql = "SELECT DISTINCT url FROM fetches WHERE restricted OR status = 401 OR failure = $refused"
    return column(folder, sql, refused=Failure.PRIVATE_ADDRESS.value)


def held_posts(folder: Folder, ids: Iterable[str]) -> set[str]:
    sql = f"SELECT id FROM social_posts WHERE id IN {TEXTS.format('$ids')}"
    return set(column(folder, sql, ids=json_list(ids)))
