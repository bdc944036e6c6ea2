"""What is refused before Prefect starts."""

import socket

import pytest

from seedloft.core.errors import StorageError, UsageError
from seedloft.core.folder import Folder
from seedloft.flows.launch import run_pipeline, serve
from seedloft.flows.server import last_error
from seedloft.stages.collection.schedule import being_served
from support.flows import flood_collection, free_port


def test_a_wrong_collection_is_refused(prefect_home, tmp_path):
    with pytest.raises(UsageError, match="missing"):
        run_pipeline(tmp_path / "missing")
    assert not prefect_home.exists()


def test_an_unusable_history_folder_is_named(prefect_home, tmp_path):
    prefect_home.write_text("a file")
    with pytest.raises(StorageError, match="set PREFECT_HOME") as refusal:
        run_pipeline(flood_collection(tmp_path / "flood"))
    assert str(prefect_home) in str(refusal.value)


def test_a_served_collection_and_a_taken_port_are_refused(prefect_home, tmp_path):
    collection, port = flood_collection(tmp_path / "flood"), free_port()
    with being_served(Folder(collection)), pytest.raises(UsageError, match="Another `seedloft serve`"):
        serve([collection], port=port)
    with (
        socket.create_server(("127.0.0.1", port)),
        pytest.raises(UsageError, match=r"--port.*PREFECT_API_URL"),
    ):
        serve([collection], port=port)
    assert not (prefect_home / "prefect.db").exists()


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ('Traceback:\n  File "a"\n    b()\nsome.Error: disk full\n\nERROR:    Exiting.\n', "disk full"),
        ("Welcome\nPort 1 is in use.\n", "Port 1 is in use."),
        ("", "it was stopped"),
    ],
)
def test_the_cause_of_a_failed_start_is_read_from_the_servers_output(log, cause):
    assert last_error(log) == cause
