import json

import duckdb
import pytest

from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import export
from seedloft.stages.harvest import harvest
from seedloft.stages.rules import try_rules
from support import harbour
from support.collections import records, sql
from support.harbour import HOME
from support.stages.records import NAMES, declare, exported, from_manual, harvest_harbour, values


@pytest.fixture
def rules(collection, web):
    harbour.publish(web)
    return declare(collection, from_manual("toml"))


def test_the_worked_example(collection, web, build_once, tmp_path):
    outcome = build_once(harvest_harbour)
    assert outcome.summary == from_manual("text").splitlines()
    assert not outcome.failures and not outcome.warnings
    assert exported(collection, "records", "jsonl")[0]["fields"] == json.loads(from_manual("json"))
    assert values(collection, "name") == NAMES
    assert sorted(web.asked) == sorted(
        [*web.pages, "http://harbour.example/robots.txt", *(f"http://harbour.example/{n}.jpg" for n in NAMES)]
    )
    held = {headers["WARC-Record-ID"]: block for headers, block in records(collection)}
    for name, listing, details in sql(
        collection, "SELECT fields ->> 'name', record_id, details_record_id FROM records"
    ):
        assert f">{name}</a>".encode() in held[listing] and f"<title>{name}".encode() in held[details]

    draft = tmp_path / "draft.toml"
    draft.write_text(from_manual("toml").replace("required = true", 'clean = { case = "upper" }'), "utf-16")
    tried = "\n".join(try_rules(collection, f"{HOME}?page=2", file=draft).summary)
    for shown in (
        'name: "DUNLIN"',
        "Friends of Curlew",
        "metres: 1 not of the type",
        f"next page: {HOME}?page=3",
    ):
        assert shown in tried
    assert "is not in the archive" in try_rules(collection, f"{HOME}nowhere").failures[0]


def test_a_mistake_stops_the_harvest_before_it_begins(collection, web, rules):
    rules.write_text(from_manual("toml").replace('"number"', '"numbr"'))
    with pytest.raises(UsageError, match=r"boats\.toml, line 10: `type`"):
        harvest(collection, [HOME])
    assert not web.hits


def test_a_table_reaches_spreadsheets_as_text_and_exact_numbers(collection, web, tmp_path):
    web.pages[HOME] = (
        "<table><tr><th>=1+1<th>url<th>Lat<tr><td>@x<td><table><tr><td>a</table><td>-51.123456</table>"
    )
    declare(
        collection,
        'records_only = true\nrecords.all = { table = "table" }\n'
        'records.typed = { table = "table", fields.lat = { column = "Lat", type = "number" } }',
    )
    harvest(collection, [HOME])
    whole, typed = exported(collection, "records", "csv")
    assert (whole["'=1+1"], whole["url"], typed["lat"]) == ("'@x", HOME, "-51.123456")
    assert json.loads(whole["fields.url"])["rows"] == [{"column 1": "a"}]
    export(collection, "records", parquet := tmp_path / "records.parquet")
    found = duckdb.execute(
        "SELECT fields ->> 'lat', record_id FROM read_parquet(?)", [str(parquet)]
    ).fetchall()
    assert found == [(None, whole["record_id"]), ("-51.123456", typed["record_id"])]


def test_checking_the_files_names_those_that_no_site_would_use(collection):
    update_settings(Folder(collection), {"blogs": ["http://www.weir.example/notes/"]})
    declare(collection, 'title = "h1"', "weir.example_notes.toml")
    assert not try_rules(collection).warnings
    for name in ("weir.example_notes.toml.txt", "www.weir.example_notes.toml"):
        declare(collection, 'title = "h1"', name)
    saved_as_text, with_www = try_rules(collection).warnings
    assert ".toml.txt is not used" in saved_as_text and "http://www.weir.example/notes/`" in with_www
