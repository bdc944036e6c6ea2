"""A collection's schedules as Prefect deployments."""

import re
from typing import Any
from uuid import UUID

from prefect import Flow
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.client.schemas.schedules import CronSchedule, IntervalSchedule

from ..core.folder import Folder
from ..core.settings.schedules import Cron, Interval
from ..stages.collection.schedule import path_mark
from . import pipeline

# By the name of its setting. Runs that are due together start in this order.
FLOWS: dict[str, Flow[..., Any]] = {
    "collect": pipeline.collect_and_score,
    "capture": pipeline.capture,
    "harvest": pipeline.harvest,
    "pipeline": pipeline.pipeline,
    "verify": pipeline.verify,
}


def deploy(client: SyncPrefectClient, folder: Folder, name: str, schedule: Interval | Cron | None) -> UUID:
    """Make the deployment, or replace it. Without a schedule it can still be run from the UI."""
    flow, words = FLOWS[name], "-".join(re.findall(r"\w+", folder.root.name)) or "collection"
    return client.create_deployment(
        client.create_flow(flow),
        f"{words}-{path_mark(folder)}",
        schedules=[DeploymentScheduleCreate(schedule=_for_prefect(schedule))] if schedule else [],
        parameters={"collection": str(folder.root)} | ({"due": True} if name in pipeline.PACED else {}),
        parameter_openapi_schema=flow.parameters.model_dump_for_openapi(),
        description=f"{(flow.description or '').splitlines()[0]} Its schedule is set in `collection.toml`.",
        entrypoint=f"{pipeline.__name__}.{flow.fn.__name__}",
        tags=[words],
        paused=False,
    )


def _for_prefect(schedule: Interval | Cron) -> IntervalSchedule | CronSchedule:
    if isinstance(schedule, Cron):
        return CronSchedule(cron=schedule.expression, timezone=schedule.zone)
    return IntervalSchedule(interval=schedule.every, anchor_date=schedule.anchor, timezone="UTC")
