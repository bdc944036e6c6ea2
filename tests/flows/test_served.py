import pytest

DROPPING = """
import pathlib, sys, uuid
from unittest.mock import Mock
from prefect.exceptions import ObjectNotFound
from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.flows.served import Served

folder = Folder(pathlib.Path(sys.argv[1]))
client = Mock(**{"read_flow_runs.return_value": [], "pause_deployment.side_effect": ObjectNotFound(None)})
client.create_deployment.return_value = uuid.uuid4()
served = Served(client, folder, "flood", Mock(say=print))
served.open()
update_settings(folder, {"blogs": [], "schedule.verify": "weekly"})
served.tend()
assert client.pause_deployment.called
"""


@pytest.mark.slow
def test_dropping_a_job_whose_deployment_was_deleted_holds_up_nothing(prefect, make_collection):
    collection = make_collection("flood", blogs=["http://weir.example/"])
    process = prefect.start("-c", DROPPING, collection)
    output, errors = process.communicate(timeout=180)
    assert process.returncode == 0, errors
    assert "verify runs weekly" in output
