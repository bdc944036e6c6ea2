import shutil

import pytest

from support.browser import chromium
from support.collections import new_collection
from support.notebook import review_server


@pytest.fixture(scope="package", autouse=True)
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="package")
def served_path(tmp_path_factory):
    return new_collection(tmp_path_factory.mktemp("served") / "flood")


@pytest.fixture(scope="package")
def server(served_path):
    """One `seedloft review` for most tests. Each puts a collection of its own at the path that it serves."""
    with review_server(served_path) as running:
        yield running
    assert running.returncode == 0


@pytest.fixture
def serve(server, served_path, tmp_path):
    """Have `server` serve a copy of a collection, and return the copy's path."""

    def replace_with(collection):
        copy = shutil.copytree(collection, tmp_path / "next")
        served_path.rename(tmp_path / "previous")
        return copy.rename(served_path)

    return replace_with
