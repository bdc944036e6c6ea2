"""Lists in Windows encodings, workbooks and bookmarks, through each command's own reader."""

import json
import zipfile

import pytest
from openpyxl import Workbook

from seedloft.core.errors import SourceError, UsageError
from seedloft.sources.lists.decision_sheets import read_sheet
from seedloft.sources.lists.files import read_blog_list, read_list
from seedloft.sources.social.dumps.files import read_file

A, B, C, D = (f"https://{name}.example/story?p=1&lang=de" for name in "abcd")


def read(path):
    """What collect, harvest and compare all find."""
    problems, of_blogs, of_posts = [], [], []
    found = [tuple(entry) for entry in read_list(str(path), path.read_bytes(), problems.append)]
    urls = [url for url, _ in found]
    assert read_blog_list(path, of_blogs.append) == urls
    assert [post.links[0].url for post in read_file(path, of_posts.append)] == urls
    assert problems == of_blogs == of_posts
    return found, [problem.removeprefix(str(path)) for problem in problems]


@pytest.mark.parametrize(
    ("encoding", "title"),
    [("cp1250", "Powódź w Kłodzku"), ("cp1251", "Наводнение в городе"), ("cp1252", "Crue à Orléans")],
)
@pytest.mark.parametrize("plain_rows", [0, 300])
def test_a_windows_list_is_read_rightly_and_its_encoding_is_named(tmp_path, encoding, title, plain_rows):
    url = f"https://a.example/wiki/{title.replace(' ', '_')}"
    rows = ["url;note", *(f"https://a.example/{n};Story" for n in range(plain_rows)), f"{url};{title}", ""]
    (path := tmp_path / "list.csv").write_text("\r\n".join(rows), encoding=encoding)
    found, [note] = read(path)
    assert found[-1] == (url, title)
    assert f"read as {encoding}" in note
    notes = []
    *_, last = read_sheet(str(path), path.read_bytes(), pytest.fail, notes.append)
    assert (last.url, last.marks["note"], notes) == (url, title, [f"{path}{note}"])


def test_a_list_in_two_encodings_gives_no_garbled_url(tmp_path):
    lines = "https://a.example/Überschwemmung\n".encode() + f"{B} Crue à Paris\n".encode("cp1252")
    (path := tmp_path / "list.txt").write_bytes(lines)
    found, [note, left_out] = read(path)
    assert [url for url, _ in found] == [B]
    assert "not in UTF-8" in note and left_out.startswith(", line 1: ") and "garbled" in left_out


def test_an_encoding_that_a_quoted_meta_tag_chose_is_named():
    notes = []
    read_list("list.txt", f"{A} On meta tags: <meta charset=koi8-r> in a café".encode(), notes.append)
    assert ["read as koi8-r" in note for note in notes] == [True]


def test_text_whose_encoding_cannot_be_told_is_refused():
    with pytest.raises(UsageError, match=r"s\.csv is not a text file .* UTF-8"):
        list(read_sheet("s.csv", f"url,note\n{A},Крымск".encode("utf-16-le"), pytest.fail))


def test_xlsx(tmp_path):
    book = Workbook()
    first, second, hidden = book.active, book.create_sheet("More"), book.create_sheet("Old")
    rows = [
        ["Flood seeds"],
        [],
        ["No", "Title", "Link"],
        [1, "Weir", A],
        ["#N/A", "Dam", "open"],
        [3, "Mill", "ask"],
    ]
    for row in [*rows, [4, "Ford", f'=HYPERLINK("{C}","open")']]:
        first.append(row)
    first["C5"].hyperlink = B
    first["B4"].hyperlink = "https://about.example/"
    second["B2"], second["B3"] = "Bridge", "https://e.example/new"
    second["B2"].hyperlink, second["B3"].hyperlink = D, "https://e.example/old"
    hidden.append(["https://f.example/"])
    hidden.sheet_state = "hidden"
    book.create_sheet("About").append(["Made in March"])
    book.save(path := tmp_path / "list.xlsx")
    found, [no_url, old_link, left_hidden] = read(path)
    assert found == [(A, "Weir"), (B, "Dam"), (C, "Ford"), (D, "Bridge"), ("https://e.example/new", "")]
    assert no_url.startswith(", sheet “Sheet”, row 6: there is no URL")
    assert old_link.startswith(", sheet “More”, row 3: ") and "e.example/old" in old_link
    assert "“Old” is hidden" in left_hidden


def test_ods(tmp_path):
    def row(*cells):
        end = '<table:table-cell table:number-columns-repeated="16000"/>'
        return f"<table:table-row>{''.join(cells)}{end}</table:table-row>"

    def cell(text, attributes=""):
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    formula = f"""table:formula='of:=HYPERLINK("{C}";"Ford")'"""
    gap = '<table:table-row table:number-rows-repeated="1000"><table:table-cell/></table:table-row>'
    remark = (
        f"<table:table-cell><office:annotation><text:p>{D}</text:p></office:annotation></table:table-cell>"
    )
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = f"""<office:document-content {names} xmlns:xlink="http://www.w3.org/1999/xlink">
        <office:body><office:spreadsheet><table:table table:name="Seeds">
        {row(cell("Flood seeds"))}{row(cell(A), cell("The<text:s/>weir"), remark)}{gap}{row(cell("ask"))}
        </table:table><table:table table:name="More">
        {row(cell(f'<text:a xlink:href="{B}">Dam</text:a>'))}
        {row(cell("Ford", formula))}
        </table:table></office:spreadsheet></office:body></office:document-content>"""
    with zipfile.ZipFile(path := tmp_path / "list.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", content.replace("&", "&amp;"))
    found, [problem] = read(path)
    assert found == [(A, "The weir"), (B, "Dam"), (C, "Ford")]
    assert problem.startswith(", sheet “Seeds”, row 1,003: ")


def test_a_workbook_that_cannot_be_read_is_refused_by_name(tmp_path):
    book = Workbook()
    book.active["A1"], book.active["XFD1048576"] = A, "stray"
    book.save(path := tmp_path / "list.xlsx")
    whole = path.read_bytes()
    for data, cause in [
        (whole, "cells in the sheet"),
        (whole[:900], "damaged"),
        (b"\xd0\xcf\x11\xe0", "old kind"),
    ]:
        with pytest.raises(SourceError, match=rf"list\.xlsx .*{cause}.* Save it as CSV"):
            read_list("list.xlsx", data, pytest.fail)


def in_json(url, title):
    folder = {title: "Flood", "children": [{url: B, title: "Dam"}, {url: "javascript:go()", title: "Go"}]}
    return [{url: A, title: "Weir & mill"}, folder]


@pytest.mark.parametrize(
    "text",
    [
        f"""<!DOCTYPE NETSCAPE-Bookmark-file-1>
        <META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8"><TITLE>Bookmarks</TITLE>
        <DL><p><DT><A HREF="{A}" ICON_URI="{C}">Weir &amp; mill</A><DD>See {D}
        <DT><H3>Flood</H3><DL><p><DT><A HREF="{B.replace("&", "&amp;")}">Dam</A>
        <DT><A HREF="javascript:go()">Go</A></DL><p></DL>""",
        json.dumps(
            {"checksum": "0", "roots": {"bookmark_bar": {"children": in_json("url", "name")}}}, indent=3
        ),
        json.dumps({"guid": "root________", "root": "placesRoot", "children": in_json("uri", "title")}),
    ],
    ids=["html", "chrome", "firefox"],
)
def test_bookmarks(tmp_path, text):
    (path := tmp_path / "bookmarks").write_text(text)
    found, [problem] = read(path)
    assert found == [(A, "Weir & mill"), (B, "Dam")]
    assert "`javascript:go()` is not a URL" in problem
