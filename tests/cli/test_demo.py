import pytest

from seedloft.cli.demo.run import MARKER, run_demo
from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.progress import SILENT
from seedloft.core.settings.file import update_settings
from seedloft.stages.init import init


def someones_notes(path):
    path.mkdir()
    (path / "notes.txt").write_text("mine")


def a_file(path):
    path.write_text("mine")


def a_demo_put_to_real_use(path):
    init(path)
    (path / MARKER).touch()
    update_settings(Folder(path), {"blogs": ["http://mine.example/"]})


@pytest.mark.parametrize("make", [someones_notes, a_file, init, a_demo_put_to_real_use])
def test_the_demo_leaves_other_things_alone(make, tmp_path, monkeypatch):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect"))
    make(tmp_path / "taken")
    before = contents()
    with pytest.raises(UsageError, match="something other than a demo"):
        run_demo(tmp_path / "taken", SILENT)
    assert contents() == before
