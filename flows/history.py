"""The local server's work on Prefect's database, before and after it serves."""

import logging
from collections.abc import Iterable
from pathlib import Path
from uuid import UUID

import sqlalchemy
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext, MigrationStep
from alembic.script import ScriptDirectory
from filelock import BaseFileLock, FileLock
from prefect.server import models
from prefect.server.database import provide_database_interface
from prefect.server.schemas.states import TERMINAL_STATES, Crashed
from prefect.settings import get_current_settings

from ..core.files import replacing


def start_up_lock() -> BaseFileLock:
    """Two servers that migrate one database at once damage it."""
    return FileLock(get_current_settings().home / "seedloft.lock")


def create_if_missing() -> None:
    """Make a new SQLite database whole or not at all, and sooner than Prefect would."""
    url = sqlalchemy.make_url(provide_database_interface().database_config.connection_url)
    if url.get_backend_name() != "sqlite" or not url.database or ":memory:" in url.database:
        return
    if not (path := Path(url.database)).exists():
        try:
            _build(path)
        except Exception:
            logging.getLogger(__name__).exception("Leaving it to Prefect to create its database")


def _build(path: Path) -> None:
    # Prefect's own migrations, but in memory and without its asynchronous driver, which changes
    # threads for each of their thousands of statements.
    versions = provide_database_interface().orm.versions_dir
    scripts = ScriptDirectory(versions.parent.parent, version_locations=[versions])
    newest_first = [
        MigrationStep.upgrade_from_script(scripts.revision_map, script) for script in scripts.walk_revisions()
    ]
    with sqlalchemy.create_engine("sqlite://").connect() as connection:
        options = {
            "fn": lambda *_: reversed(newest_first),
            "transaction_per_migration": True,
            "target_metadata": provide_database_interface().Base.metadata,
        }
        migration = MigrationContext.configure(connection, opts=options)
        with Operations.context(migration):
            migration.run_migrations()
        connection.commit()
        with replacing(path, secret=True) as scratch:
            connection.exec_driver_sql("VACUUM INTO ?", (str(scratch),))


async def close(flow_runs: Iterable[UUID]) -> None:
    """Record these runs and their tasks as crashed unless they ended, and let go of the database."""
    database = provide_database_interface()
    async with database.session_context(begin_transaction=True, with_for_update=True) as session:
        for flow_run in flow_runs:
            for table, column, set_state in (
                (database.TaskRun, database.TaskRun.flow_run_id, models.task_runs.set_task_run_state),
                (database.FlowRun, database.FlowRun.id, models.flow_runs.set_flow_run_state),
            ):
                unfinished = sqlalchemy.select(table.id).where(
                    column == flow_run, table.state_type.not_in(TERMINAL_STATES)
                )
                for run in (await session.scalars(unfinished)).all():
                    await set_state(session, run, Crashed(message="The process was killed."), force=True)
    await (await database.engine()).dispose()
