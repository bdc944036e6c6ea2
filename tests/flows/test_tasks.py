"""What flows decide without a server."""

from datetime import UTC, datetime
from types import SimpleNamespace

from seedloft.core.folder import Folder
from seedloft.stages.status import status_figures
from seedloft.stages.verify import verify
from support.flows import flood_collection


def test_status_reports_a_stage_that_refuses_to_start(tmp_path):
    from prefect.logging import disable_run_logger

    from seedloft.flows.tasks import run_stage

    collection = flood_collection(tmp_path / "flood", **{"ranking.domain_table": "moved.csv"})
    with disable_run_logger():
        assert run_stage("score", collection, {"delay": None}).is_failed()
    figures = status_figures(collection)
    (failure,) = figures["failing"]
    assert failure["stage"] == "score" and "moved.csv cannot be read" in failure["message"]
    assert not figures["healthy"]


def test_a_scheduled_run_is_skipped_if_its_work_is_done_or_there_is_none(tmp_path):
    from seedloft.flows.run_lock import reason_to_skip

    folder, due = Folder(flood_collection(tmp_path / "flood")), datetime.now(UTC)
    assert not reason_to_skip(folder, {"verify": {"repair": False}}, due)
    assert reason_to_skip(folder, {"harvest": {"due": True}}, due)  # it has no blogs
    verify(folder.root)
    assert reason_to_skip(folder, {"verify": {"repair": False}}, due)
    assert not reason_to_skip(folder, {"verify": {"repair": True}}, due)


def test_of_missed_runs_with_the_same_parameters_only_the_last_is_kept():
    from seedloft.flows.serving import superseded

    due = [SimpleNamespace(id=n, parameters={"top": top}) for n, top in enumerate([1, 1, 5, 1])]
    assert [run.id for run in superseded(due)] == [0, 1]
