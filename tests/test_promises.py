"""Programs that follow a release's manual keep working, and its collections carry on as they were."""

import json
from pathlib import Path

import pytest

from seedloft.core.errors import SeedloftError
from seedloft.curate import exports
from seedloft.curate.formats import FORMATS
from seedloft.stages.harvest import harvest
from seedloft.stages.status import status_figures
from seedloft.stages.verify import verify
from support import promises, valley
from support.collections import column, unpacked

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(params=sorted(FIXTURES.glob("promises-v*.json")), ids=lambda path: path.stem)
def release(request):
    return request.param.stem.removeprefix("promises-")


@pytest.fixture
def promised(release):
    return json.loads((FIXTURES / f"promises-{release}.json").read_text())


def lacking(then, now):
    return {name: lost for name, had in then.items() if (lost := set(had) - set(now[name]))}


def takes_every_call(then, now):
    """Whether every call that suited the old parameters means the same to the new ones."""
    then, now = ([(each.partition("=")[0], each.partition("=")[2]) for each in side] for side in (then, now))
    by_place = [name for name, _ in then if name[0] != "*"]
    defaults = {name.lstrip("*"): default for name, default in now}
    kept = all(
        name.lstrip("*") in defaults and default in ("", defaults.pop(name.lstrip("*")))
        for name, default in then
    )
    return kept and [name for name, _ in now[: len(by_place)]] == by_place and all(defaults.values())


@pytest.mark.parametrize(
    "now", [["a", "*c=2"], ["b=1", "a", "*c=2"], ["a", "b=0", "*c=2"], ["a", "b=1", "*c=2", "*d"]]
)
def test_a_change_that_breaks_a_call_is_noticed(now):
    assert takes_every_call(["a", "b=1", "*c=2"], ["a=0", "b=1", "c=2", "*d=3"])
    assert not takes_every_call(["a", "b=1", "*c=2"], now)


def test_every_function_takes_the_calls_that_it_took(promised):
    then = promised["parameters"]
    assert [name for name in then if not takes_every_call(then[name], promises.parameters(name))] == []
    assert all(issubclass(promises.named(name), SeedloftError) for name in then if name.endswith("Error"))


def test_commands_options_settings_and_formats_are_kept(promised):
    assert lacking(promised["options"], promises.options()) == {}
    assert lacking(promised["formats"], FORMATS) == {}
    assert set(promised["settings"]) <= set(promises.settings())


def test_columns_and_fields_are_kept(promised, release, tmp_path):
    path = unpacked(FIXTURES / f"collection-{release}.tar.xz", tmp_path) / "town"
    assert set(promised["status"]) <= set(status_figures(path))
    columns = {table: column(path, f"DESCRIBE {table}") for table in promised["columns"]}
    assert lacking(promised["columns"], columns) == {}
    fields = {name: next(getattr(exports, name)(path)) for name in promised["fields"]}
    assert lacking(promised["fields"], fields) == {}


def test_a_harvest_carries_on_as_the_release_would_have(release, web, tmp_path):
    path = unpacked(FIXTURES / f"harvested-{release}.tar.xz", tmp_path) / "valley"
    then = json.loads((tmp_path / "again.json").read_text())
    assert any(path.glob("staging/*.batch.json"))
    blogs = valley.publish(web)
    valley.worsen(blogs[1])
    assert not harvest(path).failures
    assert valley.pages_asked(web) == then["asked"]
    assert set(web.asked).isdisjoint(blogs[2].urls[1:])
    assert {blog.home: valley.rule_origins(path, blog) for blog in blogs} == then["origins"]
    assert valley.versions(path) == then["versions"]
    web.etags = False
    web.pages |= {url: web.pages[url] + "<!-- served anew -->" for blog in blogs for url in blog.urls}
    harvest(path, full=True)
    assert valley.versions(path) == then["versions"]
    assert not verify(path).failures


def test_the_package_itself_offers_the_documented_functions():
    import seedloft

    documented = {
        name for name in promises.NAMES if name.startswith(("stages", "core", "curate.e")) and ":" not in name
    }
    for name in documented | {"curate.report.report"}:
        short = name.rpartition(".")[2]
        assert getattr(seedloft, "reextract" if short == "extract" else short) is promises.named(name)
    assert "run_pipeline" in seedloft.__all__
