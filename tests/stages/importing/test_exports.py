"""What `import` stores of an owner's export, and what it says."""

import gzip
import hashlib
from zipfile import ZipFile

from seedloft.archive.export_records import read_export_record
from seedloft.archive.reader import read_fetches
from seedloft.core.folder import Folder
from seedloft.stages.importing import import_archives
from support.collections import column
from support.xml_exports import EMAIL, IP, SITE, wxr, wxr_comment, wxr_item

EXPORT = wxr(
    wxr_item(1, comments=[wxr_comment(1), wxr_comment(2, "Cheap pills", approved="spam")]),
    wxr_item(2, "An unsent letter", status="draft"),
    wxr_item(3, "For the family", post_password="sesame"),
    wxr_item(4, "Who I am", post_type="page"),
    wxr_item(5, "The tide went out."),
).encode()


def stored(collection):
    folder = Folder(collection)
    fetches = [fetch for path in sorted(folder.warc.iterdir()) for fetch in read_fetches(path)]
    return [read_export_record(folder, fetch) for fetch in fetches]


def every_byte(collection):
    files = [path for path in collection.rglob("*") if path.is_file()]
    return b"".join(gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in files)


def test_only_what_was_published_is_stored_with_its_files_checksum_and_only_once(collection, tmp_path):
    with ZipFile(path := tmp_path / "gift.zip", "w") as archive:
        archive.writestr("tides/export.000.xml", EXPORT)
        archive.writestr("tides/followers.txt", "follower@mail.example")

    outcome = import_archives(collection, [path])

    said = "\n".join(outcome.summary)
    assert not outcome.failures
    assert f"holds 2 posts, 1 page and 1 comment of {SITE}/" in said
    for line in ("2 posts: 1 draft, 1 password-protected", "1 comment: spam", "1 other file"):
        assert line in said
    records = stored(collection)
    assert {(r.file.name, r.file.sha256) for r in records} == {
        ("gift.zip", hashlib.sha256(path.read_bytes()).hexdigest())
    }
    assert (records[-1].content.posts, records[-1].content.is_whole) == (2, True)
    held = every_byte(collection)
    assert b"The tide went out" in held
    private = (
        EMAIL,
        IP,
        "unsent letter",
        "For the family",
        "sesame",
        "Cheap pills",
        "follower@",
        "ada-login",
    )
    assert [text for text in private if text.encode() in held] == []

    assert "  All had been imported before." in import_archives(collection, [path]).summary
    assert stored(collection) == records


def test_a_cut_download_keeps_its_whole_posts_and_a_sound_copy_adds_the_rest(collection, tmp_path):
    (cut := tmp_path / "cut.xml").write_bytes(EXPORT[: EXPORT.index(b"went out")])
    (folder := tmp_path / "unzipped").mkdir()
    (folder / "sound.xml").write_bytes(EXPORT)

    [failure] = import_archives(collection, [cut]).failures

    assert f"{cut} is damaged" in failure
    assert not stored(collection)[-1].content.is_whole
    assert column(collection, "SELECT url FROM blog_posts") == [f"{SITE}/post-1/"]
    assert not import_archives(collection, [folder]).failures
    assert column(collection, "SELECT url FROM blog_posts ORDER BY url") == [
        f"{SITE}/post-{n}/" for n in (1, 5)
    ]


def test_each_file_that_is_not_read_is_named_with_its_cause(collection, tmp_path):
    for name, members in {"a.zip": {}, "b.zip": {"blog.xml": EXPORT}}.items():
        with ZipFile(tmp_path / name, "w") as archive:
            for member, content in {"takeout.zip": b"PK", **members}.items():
                archive.writestr(member, content)
    plain = {"c.xml": b"", "d.txt": b"Dear Ada", "e.xml": EXPORT.partition(b"<item>")[0]}
    for name, content in plain.items():
        (tmp_path / name).write_bytes(content)

    outcome = import_archives(collection, sorted(tmp_path.glob("?.*")))

    assert [line.removeprefix(f"{tmp_path}/")[:34] for line in outcome.failures] == [
        "a.zip holds takeout.zip, which was",
        "c.xml is empty.",
        "d.txt is not a WARC, WACZ or ARC f",
        "e.xml is damaged, and nothing of i",
    ]
    assert "b.zip: takeout.zip." in outcome.warnings[0]
    assert not any("0 captures" in line or "other file" in line for line in outcome.summary)


def test_a_post_past_a_parsers_limit_keeps_its_row_and_its_record(collection, tmp_path):
    (path := tmp_path / "deep.xml").write_text(wxr(wxr_item(1, "<b>" * 20_000 + "Deep water")))

    assert not import_archives(collection, [path]).failures

    [[warning]] = column(collection, "SELECT warnings FROM blog_posts")
    assert "only in its WARC record" in warning
    assert "Deep water" in stored(collection)[0].content.html


def test_an_export_that_lacks_a_posts_text_gives_no_total(collection, tmp_path):
    with ZipFile(path := tmp_path / "letters.zip", "w") as archive:
        rows = [f"{n}.tide-{n},2021-03-0{n}T08:00:00.000Z,true,newsletter,everyone,Tide {n}" for n in (1, 2)]
        archive.writestr(
            "posts.csv", "\n".join(["post_id,post_date,is_published,type,audience,title", *rows])
        )
        archive.writestr("posts/1.tide-1.html", "<p>High water at noon.</p>")

    said = "\n".join(import_archives(collection, [path], blogs=[SITE]).summary)

    assert "1 post: the export lacks its text" in said
    assert "1 post from its export, total unknown" in said
