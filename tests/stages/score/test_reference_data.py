import json

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.models.seeds import Citations, ReferenceData
from seedloft.core.progress import SILENT, Outcome
from seedloft.core.settings import FetchSettings, Settings
from seedloft.stages.collection import Collection
from seedloft.stages.score.reference_data import load_reference_data, refresh_reference_data
from support.collections import records
from support.pdfs import pdf
from support.server import Reply, as_json

API = "https://de.wikipedia.org/w/api.php?*"
ARTICLES = {
    "Flut": [
        ["https://web.archive.org/web/2021/https://zeitung.example/a", "https://zeitung.example/a"],
        ["https://web.archive.org/web/20200101000000id_/http://www.zeitung.example/b"],
        ["https://archive.today/2020.01.01-101010/https://pegel.amt.example/"],
        ["http://zeitung.example/a?utm_source=x"],
        ["https://archive.is/AbCdE"],
        ["https://www.worldcat.org/oclc/1"],
    ],
    "Deich": [["https://amt.example/1"], ["https://amt.example/2"]],
    "Leer": [],
}


def wikipedia(handler):
    if handler.query["action"] == "query":
        return as_json({"query": {"search": [{"title": title} for title in ARTICLES]}})
    if (title := handler.query["page"]) not in ARTICLES:
        return as_json({"error": {"code": "missingtitle"}})
    notes = "".join(
        "<li>" + "".join(f'<a class="external" href="{url}">Quelle</a>' for url in urls)
        for urls in ARTICLES[title]
    )
    html = f'<p>Die {title} kam.<sup>[1]</sup></p><ol class="references">{notes}</ol>'
    return as_json({"parse": {"title": title, "pageid": len(title), "text": html}})


def reference_data(path, *, online=True, **settings):
    collection, outcome = Collection(Folder(path), Settings.model_validate(settings)), Outcome()
    collection.folder.create()
    if online:
        refresh_reference_data(collection, FetchSettings(delay=0), outcome, SILENT)
    return *load_reference_data(collection, outcome), outcome.warnings


def test_with_nothing_set_there_is_no_request(tmp_path, web):
    brief, known, warnings = reference_data(
        tmp_path, topic="flood", about={"place": "Bonn", "include": "dam", "find_wikipedia": False}
    )
    assert (brief.topic, brief.place, brief.include, brief.examples) == ("flood", "Bonn", ("dam",), ())
    assert (known, warnings, web.asked) == (ReferenceData(), [], [])


@pytest.mark.parametrize(
    "name", ["de:Flut", "https://de.m.wikipedia.org/wiki/Flut", "de.wikipedia.org/wiki/Flut"]
)
def test_references_are_counted_by_the_domain_of_their_original(tmp_path, secure_web, name):
    secure_web.pages[API] = wikipedia
    brief, known, warnings = reference_data(tmp_path, about={"wikipedia": name, "wider_subject": "de:Wasser"})
    assert (brief.examples, warnings) == (("Die Flut kam.",), [])
    assert known.event_references == Citations({"zeitung.example": 2, "amt.example": 1}, 3)
    assert known.subject_articles == Citations({"zeitung.example": 1, "amt.example": 2}, 2)


def test_wikipedia_is_asked_again_after_a_change_a_month_or_damage(tmp_path, secure_web):
    secure_web.pages[API], kept = wikipedia, tmp_path / "background/wikipedia.json"
    for title in ("Flut", "Flut", "Deich"):
        reference_data(tmp_path, about={"wikipedia": f"de:{title}"})
    assert len(secure_web.asked) == 2
    kept.write_text("{")
    reference_data(tmp_path, about={"wikipedia": "de:Deich"})
    assert len(secure_web.asked) == 3

    old = {
        key: held | {"asked_at": "2020-01-01T00:00:00Z"} for key, held in json.loads(kept.read_text()).items()
    }
    kept.write_text(json.dumps(old))
    secure_web.pages[API] = Reply(status=500)
    _, known, (warning,) = reference_data(tmp_path, about={"wikipedia": "de:Deich"})
    assert known.event_references.total == 2
    assert "earlier answer is used" in warning


@pytest.mark.parametrize(
    ("about", "online", "cause"),
    [
        ({"wikipedia": "de:Flud"}, True, "nearest titles are “Flut”"),
        ({"wikipedia": "https://news.example/flood"}, True, " of a Wikipedia article"),
        ({"wider_subject": "fr:Eau"}, True, "HTTP 404"),
        ({"wikipedia": "de:Flut"}, False, "without --offline"),
    ],
)
def test_a_failure_names_the_setting_and_leaves_the_value_unknown(tmp_path, secure_web, about, online, cause):
    secure_web.pages[API] = wikipedia
    _, known, (warning,) = reference_data(tmp_path, online=online, about=about)
    assert known == ReferenceData()
    assert warning.startswith(f"about.{next(iter(about))}") and cause in warning


def test_examples_are_captured_once(collection, web):
    web.pages["http://a.example/1"] = "<title>Flood</title><p>The river rose all through the night."
    web.pages["http://a.example/2"] = Reply(pdf("Levels", Title="Gauge"), content_type="application/pdf")
    about = {"examples": ["http://a.example/1", "http://a.example/2", "http://a.example/gone", "my notes"]}
    for _ in range(2):
        brief, _, warnings = reference_data(collection, about=about)
        assert "river rose" in brief.examples[0] and brief.examples[1:] == ("Gauge\nLevels",)
        assert "is not a URL" in warnings[0] and "/gone is not used: HTTP 404" in warnings[1]
        (collection / "background/examples.json").unlink()  # the WARC is enough
    assert web.asked.count("http://a.example/1") == 1
    assert any(b"river rose" in block for _, block in records(collection))


def test_the_domain_table(tmp_path):
    table, settings = tmp_path / "mine.csv", {"ranking": {"domain_table": "mine.csv"}}
    with pytest.raises(UsageError, match=r"ranking\.domain_table: .*mine\.csv cannot be read"):
        reference_data(tmp_path, **settings)
    table.write_bytes(b"PK\x03\x04")
    with pytest.raises(UsageError, match="Save it as CSV"):
        reference_data(tmp_path, **settings)
    table.write_text("a.example\t0,5\r\n" + "oops\t1\r\n" * 9, encoding="utf-16")
    _, known, warnings = reference_data(tmp_path, **settings)
    assert known.ratings == {"a.example": 0.5}
    assert warnings[-1] == "ranking.domain_table: in mine.csv, there are 4 more such notes."
