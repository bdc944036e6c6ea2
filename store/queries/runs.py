"""The history of runs, and the figures that describe a collection."""

from datetime import UTC, datetime
from uuid import uuid4

from ...core.folder import Folder
from ...core.progress import Outcome
from ..database import TEXTS, Row, column, execute, json_list, query


def has_loose_ends(folder: Folder) -> bool:
    """Whether a run is unfinished, or the folder holds posts or WARCs that the tables have not taken in."""
    sql = f"""SELECT EXISTS (FROM runs WHERE status = 'running') OR EXISTS (FROM stale_threads)
                  OR EXISTS (FROM seedloft_meta WHERE key IN ('erased', 'unchecked', 'passwords'))
                  OR EXISTS ({TEXTS.format("$warcs")} EXCEPT SELECT name FROM warc_files)"""
    return column(folder, sql, warcs=json_list(path.name for path in folder.warc.glob("[!.]*.warc.gz")))[0]


def close_dead_runs(folder: Folder) -> None:
    """Call with the collection's work lock held, which proves that any run still open has died."""
    execute(folder, "UPDATE runs SET status = 'interrupted' WHERE status = 'running'")


def unfinished_since(folder: Folder, stage: str) -> datetime | None:
    """When this stage's latest series of interrupted runs began. A run that reached its end has counts."""
    sql = """WITH earlier AS (FROM runs WHERE stage = $stage AND status <> 'running')
             SELECT min(started_at) FROM earlier WHERE started_at > ALL (
                 SELECT started_at FROM earlier WHERE status = 'done' OR cardinality(counts) > 0)"""
    return column(folder, sql, stage=stage)[0]


def begin_run(folder: Folder, stage: str) -> str:
    run_id = str(uuid4())
    sql = "INSERT INTO runs (run_id, stage, started_at, status) VALUES ($id, $stage, $now, 'running')"
    execute(folder, sql, id=run_id, stage=stage, now=datetime.now(UTC))
    return run_id


def end_run(folder: Folder, run_id: str, status: str, outcome: Outcome) -> None:
    sql = """UPDATE runs SET finished_at = $now, status = $status, counts = map($names, $counts),
                             failures = $failures WHERE run_id = $id"""
    execute(folder, sql, id=run_id, status=status, now=datetime.now(UTC), **_results(outcome))


def _results(outcome: Outcome) -> Row:
    return {"names": [*outcome.counts], "counts": [*outcome.counts.values()], "failures": outcome.failures}


def restore_failed_run(folder: Folder, stage: str, at: datetime, outcome: Outcome) -> None:
    """Restore a stage's failed last run after the database was lost, unless the stage has run since."""
    sql = """INSERT INTO runs (run_id, stage, started_at, status, counts, failures)
             SELECT $id, $stage, $began, 'failed', map($names, $counts), $failures
             WHERE NOT EXISTS (FROM runs WHERE stage = $stage)"""
    if outcome.failures:
        execute(folder, sql, id=str(uuid4()), stage=stage, began=at, **_results(outcome))


def last_runs(folder: Folder) -> list[Row]:
    return query(
        folder,
        """SELECT stage, started_at, finished_at, status, failures,
                  max(finished_at) FILTER (status = 'done') OVER (PARTITION BY stage) AS last_success_at
           FROM runs
           QUALIFY row_number() OVER (PARTITION BY stage ORDER BY started_at DESC) = 1 ORDER BY started_at""",
    )


def standing_failures(folder: Folder) -> list[Row]:
    """The failures of each stage's last finished run, and since when each has recurred in every run.

    A blog's failure may be worded differently each day, so a failure is identified by its URL, if any.
    """
    sql = r"""WITH finished AS (
                 SELECT stage, started_at, failures,
                        row_number() OVER (PARTITION BY stage ORDER BY started_at DESC) AS age
                 FROM runs WHERE status IN ('done', 'failed')),
             failed AS (
                 SELECT stage, started_at, age, message, coalesce(
                     nullif(rtrim(regexp_extract(message, 'https?://\S+'), ':.,'), ''), message) AS subject
                 FROM finished, unnest(failures) AS listed(message)),
             unbroken AS (
                 FROM failed QUALIFY age = dense_rank() OVER (PARTITION BY stage, subject ORDER BY age))
             SELECT stage, message, min(started_at) OVER (PARTITION BY stage, subject) AS since
             FROM unbroken QUALIFY age = 1 ORDER BY since, stage, message"""
    return query(folder, sql)


def social_figures(folder: Folder) -> Row:
    sql = """SELECT count(*) AS posts, count(DISTINCT thread_id) AS threads,
                    count(*) FILTER (deleted) AS deleted,
                    (SELECT coalesce(histogram(post_class), MAP {}) FROM post_groups) AS groups,
                    (SELECT count(*) FROM micro_collections) AS micro_collections,
                    (SELECT count(DISTINCT seed) FROM seed_members) AS seeds
             FROM social_posts WHERE kind <> 'listed'"""
    return query(folder, sql)[0]


def seed_figures(folder: Folder) -> Row:
    sql = """SELECT count(*) AS seeds, count(score) AS scored,
                    count(*) FILTER (decision = 'accepted') AS accepted,
                    count(*) FILTER (decision = 'rejected') AS rejected,
                    coalesce(histogram(coalesce(liveness, 'not fetched')), MAP {}) AS liveness
             FROM seeds"""
    return query(folder, sql)[0]


def archive_figures(folder: Folder) -> Row:
    sql = """SELECT count(*) AS warcs, coalesce(sum(bytes), 0)::BIGINT AS bytes,
                    (SELECT count(*) FROM captures) AS captures FROM warc_files"""
    return query(folder, sql)[0]
