import pytest

from seedloft.core.errors import SourceError
from seedloft.sources.lists.files import read_blog_list

A, B = "https://a.example/", "https://b.example/x,y/?p=1&lang=de"


def read(tmp_path, content):
    path, problems = tmp_path / "blogs", []
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_blog_list(path, problems.append), problems


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}",
        f"# ours\r\n\r\n  {A}  \r\n{B}\r\n{A}\r\n".encode("utf-16"),
        f"Blogs to keep\n1. {A}\n2. Second ({B}).\n",
        f'name,address,note\nA,{A},old\n"B, C","{B}",new\n,,\n',
        f"name;address\nCafé;{A}\nB;{B}\n",
        f"name\taddress\nA\t{A}\nB\t{B}\n",
        f'<opml><!-- <outline xmlUrl="https://c.example/"/> --><outline title="a>b" htmlUrl="{A}"/>'
        f"<OUTLINE XMLURL='{B}'/></opml>",
    ],
)
def test_lists_as_people_save_them(tmp_path, content):
    assert read(tmp_path, content) == ([A, B], [])


def test_bare_hosts_are_read_and_other_lines_are_named(tmp_path):
    urls, (problem,) = read(tmp_path, "a.example\nask about the other one\nwww.b.example/notes\n")
    assert urls == ["a.example", "www.b.example/notes"]
    assert "line 2" in problem


@pytest.mark.parametrize("content", ["", "<opml></opml>", f'<html><a href="{A}">', b"PK\x03\x04"])
def test_a_file_that_names_no_blog(tmp_path, content):
    with pytest.raises(SourceError, match="one URL to a line"):
        read(tmp_path, content)


def test_notes_above_a_table_do_not_hide_its_separator(tmp_path):
    path = tmp_path / "blogs.csv"
    path.write_text(
        "River blogs\nExported in March\n\nurl,note\nhttp://a.example/,good\nhttp://b.example/,old\n"
    )
    assert read_blog_list(path, pytest.fail) == ["http://a.example/", "http://b.example/"]
