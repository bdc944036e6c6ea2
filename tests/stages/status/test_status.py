import json
from datetime import UTC, datetime, timedelta

import pytest

from seedloft.core.folder import Folder
from seedloft.core.progress import SILENT
from seedloft.core.settings.file import update_settings
from seedloft.stages.collection import open_collection, running
from seedloft.stages.collection.schedule import being_served, has_run_since
from seedloft.stages.init import init
from seedloft.stages.status import status_figures
from seedloft.stages.status.health import health
from support.stages.status import record


@pytest.fixture
def folder(tmp_path):
    init(tmp_path)
    schedule = {"schedule.harvest": "daily at 03:00", "schedule.verify": "never", "schedule.timezone": "UTC"}
    update_settings(Folder(tmp_path), {"blogs": ["http://a.example/"], **schedule})
    return Folder(tmp_path)


def test_a_stage_is_due_at_once_then_on_its_schedule_and_overdue_if_nothing_runs(folder):
    collection, now = open_collection(folder.root), datetime.now(UTC)
    stages = health(collection, now).stages
    assert {name: stage.due_at for name, stage in stages.items()} == {"harvest": now, "verify": None}

    record(folder, "interrupted")
    assert health(collection, now).stages["harvest"].due_at <= datetime.now(UTC)
    assert not has_run_since(folder, "harvest", now)

    record(folder, "done")
    due = health(collection, now).stages["harvest"].due_at
    assert (due.hour, due.minute) == (3, 0) and now < due < now + timedelta(days=1, hours=1)
    assert has_run_since(folder, "harvest", now) and not has_run_since(folder, "harvest", due)
    assert health(collection, due + timedelta(minutes=5)).healthy
    assert not health(collection, due + timedelta(hours=2)).healthy
    with running(folder, "verify", SILENT):
        assert health(collection, due + timedelta(hours=2)).healthy


def test_the_figures_are_json_and_come_while_a_stage_is_at_work(folder):
    (folder.warc / ".part").write_bytes(bytes(1234))
    with being_served(folder), running(folder, "harvest", SILENT):
        figures = json.loads(json.dumps(status_figures(folder.root)))
        on_disk = sum(path.stat().st_size for path in folder.root.rglob("*") if path.is_file())
    assert figures["served"] and figures["stages"]["harvest"]["status"] == "running"
    assert datetime.fromisoformat(figures["stages"]["harvest"]["started_at"]).tzinfo == UTC
    assert (figures["disk"]["warc"], figures["disk"]["total"]) == (1234, on_disk)
    assert status_figures(folder.root)["served"] is False
