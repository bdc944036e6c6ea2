import csv
import io
import json
import re
import shutil
import zipfile
from html import escape

import listparser
import pyarrow.parquet
import pytest
from lxml import etree
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

from seedloft.cli.commands import app
from seedloft.core.errors import UsageError
from seedloft.curate.exports import FORMATS, export, post_rows, seed_rows
from seedloft.curate.formats.common import safe_line, write_csv, write_jsonl
from seedloft.stages.collect import collect
from seedloft.stages.decide import add_seeds, decide
from seedloft.stages.harvest import harvest
from seedloft.stages.score import score
from seedloft.stages.withhold import withhold
from support import crawlers
from support.blogs import Blog, prose
from support.collections import dump, new_collection, submission
from support.server import Site

STORY = "http://paper.example/flood"
FRONT = "http://tribune.example/"
SECTION = "http://council.example/Flood(2020)"
AGENCY = "http://www.agency.example/about"
APP = "http://maps.example/levels?a=1&b=2"
LONG = f"http://long.example/{'x' * 300}"
REJECTED = "http://paper.example/cake"
WITHHELD = "http://paper.example/private-letter"
DIARY = "http://diary.example/blog/"
POSTS = [f"{DIARY}2020/01/05/eels/", f"{DIARY}2020/02/07/weir/"]
SEEDS = {STORY, FRONT, SECTION, AGENCY, APP, LONG, *POSTS}
TITLE = """=HYPERLINK("x");@A1 </text:p> & ]]> 'crème' 洪水: #no"""
TAGS = ["0o17", "river: level"]
CRAWLERS = {  # by format, and file name if it is not the usual one
    ("archive-it", None): crawlers.archive_it,
    ("browsertrix", None): crawlers.browsertrix,
    ("brozzler", None): crawlers.brozzler,
    ("heritrix", None): crawlers.heritrix_job,
    ("heritrix", "a.txt"): crawlers.heritrix_list,
}


def page(title, seed, head=""):
    return f"<meta charset=utf-8><title>{escape(title)}</title>{head}<article><p>{prose(seed, 120)}</article>"


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    root = tmp_path_factory.mktemp("exports")
    collection = new_collection(
        root / "c", "river <flood>", fetch__contact="https://library.example/?a=1&b=2"
    )
    said = [f"See <{url}> and then {WITHHELD}, too." for url in sorted({*SEEDS, REJECTED})]
    with Site() as web, pytest.MonkeyPatch.context() as patch:
        for name in ("http_proxy", "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY"):
            patch.delenv(name, raising=False)
        patch.setenv("HTTP_PROXY", web.origin)
        blog = Blog(web, generator="WordPress")
        blog.publish()
        web.pages |= {url: page("A page", url) for url in (FRONT, SECTION, AGENCY, LONG, REJECTED, WITHHELD)}
        web.pages |= {url: page("A post", url, "<meta name=generator content=Hugo>") for url in POSTS}
        web.pages[STORY] = page(TITLE, 1, f"<meta name=description content='{prose(2, 90)}'>")
        web.pages[APP] = "<noscript>Turn on JavaScript</noscript><div id=root></div><script src=a></script>"
        collect(
            collection, [dump(root / "s.json", *(submission(f"s{n}", text) for n, text in enumerate(said)))]
        )
        score(collection)
        harvest(collection, [blog.home])
    decide(collection, "accept", [STORY, LONG], note="-- between us\nonly", tags=TAGS)
    decide(collection, "reject", [REJECTED])
    decide(collection, None, [SECTION], scope="prefix")
    decide(collection, None, [AGENCY], scope="domain")
    withhold(collection, [WITHHELD], reason="asked")
    return collection, blog.home


@pytest.fixture(scope="module")
def written(curated):
    """Each export's bytes and outcome, made once."""
    collection, made = curated[0], {}

    def write(format, name=None):
        path = collection.parent / (name or FORMATS["seeds"][format].filename)
        if (format, name) not in made:
            outcome = export(collection, "seeds", path, format=format)
            made[format, name] = path.read_bytes(), outcome
        return made[format, name]

    return write


@pytest.fixture
def copy(curated, tmp_path):
    return shutil.copytree(curated[0], tmp_path / "c")


@pytest.mark.parametrize(("format", "name"), CRAWLERS)
def test_a_crawler_takes_one_story_and_the_whole_blog(written, format, name):
    seeds, follows = CRAWLERS[format, name](written(format, name)[0])
    assert {seed.rstrip("/") for seed in seeds} == {url.rstrip("/") for url in (*SEEDS, DIARY)}
    assert len(seeds) == len(set(seeds))
    inside = [f"{DIARY}2019/old/", f"{SECTION}/minutes", "http://www.agency.example/news"]
    if format != "archive-it":
        inside += ["https://data.agency.example/", f"{DIARY}about".replace("http:", "https:")]
    assert [url for url in inside if not follows(url)] == []
    outside = [
        *(
            REJECTED,
            f"{STORY}/more",
            f"{FRONT}sport",
            "http://maps.example/other",
            "http://diary.example/shop",
        ),
        *("http://council.example/bins", "http://notagency.example/", "http://agency.example.net/"),
    ]
    assert [url for url in outside if follows(url)] == []


def test_the_archive_it_sheet_has_dublin_core_for_exactly_the_listed_seeds(written):
    data, outcome = written("archive-it")
    sheet = crawlers.unzipped(data)["metadata.ods"]
    header, *rows = CalamineWorkbook.from_filelike(io.BytesIO(sheet)).get_sheet_by_index(0).to_python()
    assert header == ["URL", "Title", "Description", "Date", "Language", "Relation", "Subject", "Subject"]
    by_url = {row[0]: row for row in rows}
    assert sorted(row[0] for row in rows) == sorted(crawlers.archive_it(data)[0])
    assert (by_url[STORY][1], by_url[STORY][-2:], by_url[POSTS[0]][5]) == (TITLE, TAGS, DIARY)
    content = crawlers.unzipped(sheet)["content.xml"]
    assert not etree.fromstring(content).xpath("//@*[local-name()='formula']")
    assert b"between us" not in content
    assert sheet[30:84] == b"mimetypeapplication/vnd.oasis.opendocument.spreadsheet"
    assert any("subdomains" in warning for warning in outcome.warnings)
    assert written("archive-it", "a.ods")[0] == sheet


def test_brozzler_metadata_is_the_same_text_in_any_yaml(written):
    data, _ = written("brozzler")
    (story,) = [seed for seed in crawlers.load_yaml(data)["seeds"] if seed["url"] == STORY]
    assert (story["metadata"]["title"], story["metadata"]["tags"]) == (TITLE, TAGS)
    assert data.isascii()


def test_a_heritrix_job_names_its_operator_and_is_never_overwritten(curated, written, tmp_path):
    job = tmp_path / "jobs" / "flood"
    export(curated[0], "seeds", job, format="heritrix")
    files = {path.name: path.read_bytes() for path in job.iterdir()}
    assert files == crawlers.unzipped(written("heritrix")[0])
    contact = etree.fromstring(files["crawler-beans.cxml"]).xpath(
        "//*[@key='metadata.operatorContactUrl']/text()"
    )
    assert contact == ["https://library.example/?a=1&b=2"]
    assert b"\n-" not in files["seeds.txt"]
    with pytest.raises(UsageError, match="already has"):
        export(curated[0], "seeds", job, format="heritrix")


def test_nomination_has_accepted_seeds_within_its_limits(written):
    data, outcome = written("nomination")
    assert data.startswith(b"url,")
    (row,) = csv.DictReader(io.StringIO(data.decode(), newline=""))
    assert (row["url"], row["title"][:11]) == (STORY, "'=HYPERLINK")
    assert max(map(len, row.values())) <= 305
    assert "Left out 1 seed" in outcome.warnings[0]


def test_opml_lists_blogs_once_with_their_feeds(curated, written):
    data, outcome = written("opml")
    parsed = listparser.parse(data)
    (feed,) = parsed.feeds
    assert (parsed.meta.title, feed.url.startswith(curated[1])) == ("river <flood>", True)
    assert etree.fromstring(data).xpath("//@htmlUrl") == [DIARY, curated[1]]
    assert "No feed is known for 1 blog" in outcome.warnings[0]


def test_the_plain_formats_agree(written):
    rows = [json.loads(line) for line in written("jsonl")[0].splitlines()]
    urls = [row["url"] for row in rows]
    assert set(urls) == SEEDS
    assert written("txt")[0].decode().splitlines() == urls
    table = pyarrow.parquet.ParquetFile(io.BytesIO(written("parquet")[0])).read()
    assert table.to_pylist(maps_as_pydicts="strict") == rows
    assert written("csv")[0].startswith(b"\xef\xbb\xbfurl,")
    sheet = {row["url"]: row for row in csv.DictReader(io.StringIO(written("csv")[0].decode("utf-8-sig")))}
    assert list(sheet) == urls
    assert (sheet[STORY]["note"], sheet[STORY]["tags"]) == ("'-- between us\nonly", " | ".join(TAGS))
    assert [sheet[POSTS[0]][name] for name in ("scope", "crawl_scope", "crawl_prefix")] == [
        "",
        "prefix",
        DIARY,
    ]


def all_bytes(data):
    if data.startswith(b"PAR1"):
        return str(pyarrow.parquet.ParquetFile(io.BytesIO(data)).read().to_pylist()).encode()
    return (
        b"".join(map(all_bytes, crawlers.unzipped(data).values()))
        if zipfile.is_zipfile(io.BytesIO(data))
        else data
    )


@pytest.mark.parametrize("format", FORMATS["seeds"])
def test_no_export_names_a_withheld_page(written, format):
    text = all_bytes(written(format)[0])
    assert b"http://" in text
    assert b"private-letter" not in text


def test_pages_that_need_a_browser_divide_the_selection(curated):
    only, others = (
        {row["url"] for row in seed_rows(curated[0], browser=which)} for which in ("only", "skip")
    )
    assert (only, others) == ({APP}, SEEDS - {APP})


@pytest.mark.parametrize("why", ["withheld post", "home as one page", "rejected home"])
def test_a_blog_is_not_crawled_whole_against_the_curator(copy, tmp_path, why):
    if why == "withheld post":
        withhold(copy, [f"{DIARY}2019/secret/"], reason="asked")
    else:
        add_seeds(copy, [DIARY], scope="page" if why == "home as one page" else None)
        decide(copy, "reject" if why == "rejected home" else "accept", [DIARY])
    export(copy, "seeds", tmp_path / "a.yaml", format="browsertrix")
    seeds, follows = crawlers.browsertrix((tmp_path / "a.yaml").read_bytes())
    assert set(POSTS) <= set(seeds)
    assert not follows(f"{DIARY}2019/secret/")


def test_a_post_of_a_harvested_blog_has_that_blog_as_its_scope(curated, copy):
    post = next(post_rows(copy))["url"]
    add_seeds(copy, [post])
    assert [row["crawl_prefix"] for row in seed_rows(copy) if row["url"] == post] == [curated[1]]


def test_what_reaches_far_beyond_its_seed_is_named(copy, tmp_path):
    story = "http://herald.example/story.html"
    add_seeds(copy, [story, "http://herald.example/flood", "http://parish.example/"], scope="prefix")
    blogs, hosts, unranked = export(copy, "seeds", tmp_path / "a.yaml", format="browsertrix").warnings
    assert f"1 blog will be crawled whole: {DIARY}." in blogs
    assert f"whole host of 1 page with no folder above it: {story}." in hosts
    assert "3 seeds are not ranked" in unranked


def test_a_heritrix_list_leaves_out_a_story_that_it_cannot_fence(copy, tmp_path):
    add_seeds(copy, [story := "http://diary.example/news"])
    outcome = export(copy, "seeds", tmp_path / "a.txt", format="heritrix")
    seeds, follows = crawlers.heritrix_list((tmp_path / "a.txt").read_bytes())
    assert (story in seeds, follows("http://diary.example/shop"), follows(f"{DIARY}a")) == (
        False,
        False,
        True,
    )
    assert any(story in warning for warning in outcome.warnings)


@pytest.mark.parametrize(
    ("name", "options", "remedy"),
    [
        ("a.yaml", {"format": "brozzler", "top": 0}, "at least one"),
        ("a.txt", {"format": "archive-it"}, "archive-it.zip"),
        ("a.yaml", {}, "browsertrix"),
        ("a.txt", {"browser": "yes"}, "only or skip"),
    ],
)
def test_what_cannot_be_written_is_explained(curated, tmp_path, name, options, remedy):
    with pytest.raises(UsageError, match=remedy):
        export(curated[0], "seeds", tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", ["=1+1", " \t@A1", "\x1b-2", "a;=1", "a\t+1", 'a;"=1'])
def test_no_cell_is_a_formula_whatever_the_separator(text):
    write_csv([{"url": "u", "title": text}], ["url", "title"], file := io.BytesIO())
    for separator in ",;\t":
        cells = [
            cell
            for row in csv.reader(io.StringIO(file.getvalue().decode()), delimiter=separator)
            for cell in row
        ]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_no_control_character_is_written():
    text = "a\x1b[2J\x9b\x7f\x85\u2028\u202e\uffff\n- b"
    write_jsonl([{"title": text}], file := io.BytesIO())
    assert json.loads(file.getvalue()) == {"title": text}
    assert not re.search("[\x1b\x7f-\x9f\u2028\u202e]", file.getvalue().decode())
    assert safe_line(text) == "a[2J - b"


def test_the_help_names_every_export_and_format():
    words = re.findall(r"[\w-]+", re.sub(r"-\n +", "-", CliRunner().invoke(app, ["export", "--help"]).stdout))
    assert {*FORMATS, *(name for formats in FORMATS.values() for name in formats)} <= set(words)


@pytest.mark.parametrize(
    ("filters", "wanted"),
    [
        ({"site": ["HTTPS://WWW.Paper.example/a,b", "agency.example,maps.example"]}, {STORY, AGENCY, APP}),
        ({"site": "paper.example/0,85,00.html,agency.example/, maps.example"}, {STORY, AGENCY, APP}),
        ({"tag": "River: Level", "liveness": "LIVE,soft404", "site": ".example"}, {STORY, LONG}),
        ({"since": "2020-02", "until": "2020", "site": "diary.example", "per_site": 1}, {POSTS[1]}),
    ],
)
def test_filters_are_read_as_people_type_them(curated, filters, wanted):
    assert {row["url"] for row in seed_rows(curated[0], **filters)} == wanted


def test_filters_come_before_per_site_and_that_before_top(curated):
    rows = list(seed_rows(curated[0]))
    kinds = rows[-1]["kinds"]
    firsts = {row["site"]: row for row in reversed(rows) if {*kinds} & {*row["kinds"]}}
    wanted = [row for row in rows if row in firsts.values()][:5]
    assert list(seed_rows(curated[0], kind=kinds, per_site=1, top=5)) == wanted


def test_an_empty_list_says_which_filter_emptied_it(curated, tmp_path):
    outcome = export(curated[0], "seeds", tmp_path / "a.opml", site="diary.example,dairy.example", tag="0o17")
    assert b"<outline" not in (tmp_path / "a.opml").read_bytes()
    assert outcome.warnings == [
        "No seed to export is on dairy.example. Did you mean diary.example?",
        "--tag 0o17 leaves none of the 2 seeds left by --site diary.example,dairy.example.",
    ]


@pytest.mark.parametrize(
    ("what", "filters", "said"),
    [
        ("seeds", {"kind": "offical"}, "official, research"),
        ("seeds", {"site": "paper"}, "such as example.org"),
        ("seeds", {"tag": ""}, "--tag is empty"),
        ("seeds", {"since": "2021", "until": "2020"}, "--until cannot be"),
        ("decisions", {"since": "2021", "per_site": 1}, "--since and --per-site"),
    ],
)
def test_a_filter_that_cannot_be_is_refused(tmp_path, what, filters, said):
    with pytest.raises(UsageError, match=said):
        export(tmp_path, what, **filters)
