"""A collection of each format version can be rebuilt from its files."""

import json
from pathlib import Path

import pytest

from seedloft.stages.verify import verify
from seedloft.store.schema import VERSION
from support import town
from support.collections import unpacked

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture(params=range(1, VERSION + 1))
def kept(request, tmp_path):
    return unpacked(FIXTURES / f"collection-v{request.param}.tar.xz", tmp_path) / "town"


def test_a_kept_collection_can_be_made_again_from_its_files(kept):
    """Scores and readings may improve with the program, so only what was stored is compared."""
    (kept / "collection.duckdb").unlink()
    assert not verify(kept, repair=True).failures
    now = json.loads(json.dumps(town.visible(kept)))
    then = json.loads((kept.parent / "visible.json").read_text())
    for table in ("social_posts", "decisions", "captures", "blog_comments", "blogs"):
        assert now[table] == then[table]
