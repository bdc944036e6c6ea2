import bz2
import gzip
import json
import lzma
import tracemalloc
import zipfile

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.errors import SourceError
from seedloft.sources.social.dumps import json_stream
from seedloft.sources.social.dumps.files import read_file


def rows(count):
    return [{"id": f"c{n}", "link_id": "t3_a", "body": f"café {n**7}"} for n in range(count)]


def dump(count):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows(count))


def texts(count):
    return [row["body"] for row in rows(count)]


def long_window_zstd(data):
    settings = zstandard.ZstdCompressionParameters(window_log=31, hash_log=10, chain_log=10)
    packer = zstandard.ZstdCompressor(compression_params=settings).compressobj()
    return packer.compress(data) + packer.flush()


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "saved.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        problems = []
        return [post.text for post in read_file(path, problems.append)], problems

    return read


LAYOUTS = {
    "lines": dump(3),
    "blank lines": "\n \n" + dump(3).replace("\n", "\n\n") + "\x1a",
    "array": json.dumps(rows(3), ensure_ascii=False),
    "pretty array": json.dumps(rows(3), indent=2, ensure_ascii=False),
    "array of lines": "[\n" + ",\n".join(dump(3).splitlines()) + "\n]\n",
    "pretty rows": "\n".join(json.dumps(row, indent=2) for row in rows(3)),
    "response": '{"data": [\n' + ",\n".join(dump(3).splitlines()) + "\n]}",
    "last comma": dump(3).rstrip() + ",",
    "joined files": dump(3).replace("\n", "\n\ufeff"),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_reads_alike(read, layout, newline):
    assert read(LAYOUTS[layout].replace("\n", newline)) == (texts(3), [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("layout", ["lines", "pretty array"])
def test_every_encoding_reads_alike(read, layout, encoding):
    assert read(gzip.compress(LAYOUTS[layout].encode(encoding))) == (texts(3), [])


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("odd", ["It\x92s \xa35", "<meta charset=iso-8859-1>\t"])
def test_one_odd_value_garbles_no_text_around_it(read, indent, odd):
    saved = json.dumps(
        [{"id": "a", "link_id": "t3_a", "body": "ODD café"}], ensure_ascii=False, indent=indent
    )
    (text,), faults = read(saved.encode().replace(b"ODD", odd.encode("latin-1")))
    assert (text, faults) == (odd.encode("latin-1").decode("cp1252") + " café", [])


@pytest.mark.parametrize("pack", [gzip.compress, long_window_zstd, bz2.compress, lzma.compress])
def test_archives_even_when_joined(read, pack):
    data = dump(3000).encode()
    assert read(pack(data[:999]) + pack(data[999:]) + b"\0" * 8) == (texts(3000), [])


@pytest.mark.parametrize("pack", [gzip.compress, long_window_zstd])
def test_a_truncated_archive_gives_its_first_rows(read, pack):
    packed = pack(dump(6000).encode())
    found, problems = read(packed[: len(packed) * 3 // 4])
    assert len(found) > 2000
    assert found == texts(len(found))
    assert "saved.txt, line" in problems[-1]
    assert "cut short" in problems[-1]
    assert "again" in problems[-1]


def test_a_failed_checksum_is_reported(read):
    found, problems = read(gzip.compress(dump(6000).encode())[:-8] + b"\1" * 8)
    assert found
    assert "damaged" in problems[-1]


@pytest.mark.parametrize(
    "bad", ['{"id": "c9", "body": "cut', "nonsense", "42", '{"a": 1}', '{"link_id": "a", "body": ""}']
)
@pytest.mark.parametrize(("count", "position"), [(1, 0), (1, 1), (3, 0), (3, 1), (3, 3)])
def test_a_bad_line_is_named_and_the_rest_are_kept(read, bad, count, position):
    lines = dump(count).splitlines()
    lines.insert(position, bad)
    found, [problem] = read("\n".join(lines))
    assert found == texts(count)
    assert f"saved.txt, line {position + 1}: " in problem


def test_a_broken_element_of_a_pretty_array(read):
    found, [problem] = read(LAYOUTS["pretty array"].replace('"c1"', "c1"))
    assert found == [texts(3)[0], texts(3)[2]]
    assert "line 8: " in problem


@pytest.mark.parametrize("odd", [r'"\ud83d"', "NaN", '"a\tb"', "1" * 30])
@pytest.mark.parametrize("layout", ["lines", "array", "pretty array"])
def test_json_that_a_strict_parser_refuses_loses_no_post(read, layout, odd):
    assert read(LAYOUTS[layout].replace('"c1"', f'"c1", "odd": {odd}')) == (texts(3), [])


@pytest.mark.parametrize("lost", [1, 10])
def test_a_truncated_array_gives_its_whole_elements(read, lost):
    found, [problem] = read(LAYOUTS["array"][:-lost])
    assert found == texts(3 if lost == 1 else 2)
    assert "cut short" in problem


@pytest.mark.parametrize("empty", ["[]", '{"data": []}', '{"kind": "Listing", "data": {"children": []}}'])
def test_a_response_with_no_results_is_noted(read, empty):
    found, [problem] = read(empty)
    assert found == []
    assert "holds no posts" in problem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\ufeff\r\n", "is empty"),
        (gzip.compress(b""), "is empty"),
        (gzip.compress(dump(3).encode())[:14], "archive is cut short"),
        *((dump(1).encode(each), "Save it in UTF-8") for each in ("utf-16-le", "utf-16-be", "utf-32-le")),
        ("\n<!DOCTYPE html><form>Log in</form>", "web page"),
        (b"PK\x03\x04rest", "Unpack it"),
        ('{"message": "Forbidden", "error": 403}', "403 Forbidden"),
        ('{"error": "bad\\u001b[2J"}', r"\(bad\[2J\)"),
        ('{"json": {"errors": [["RATELIMIT", "slow down", null]]}}', "RATELIMIT slow down"),
        ('{"errors": [{"code": 88, "message": "Rate limit"}]}', "88 Rate limit"),
        ('{"title": "Unauthorized", "type": "about:blank", "status": 401, "detail": "No"}', "401 Unauth"),
        ('{"error": {"code": "missingtitle", "info": "No such page"}}', "No such page"),
        ('{"error": "NotFound", "message": "Post not found"}', "Post not found"),
        ('{"message": "Unknown parameter", "status": 400}', "Unknown parameter"),
        ("Too Many Requests", "form that Seedloft knows"),
        ("%PDF-1.4 https://a.example/", "plain text"),
        ('{"data": null, "error": "Timeout"}', "Timeout"),
        ('{"kind": "Listing", "data": {"chil', "line 1: the JSON is broken"),
        pytest.param('{"a":' * 200_000, "nested too deeply", id="deep"),
        ('{"data": [{"id": "1", "text": "another platform"}]}', "form that Seedloft knows"),
        pytest.param("id,body\n" + "1,hello\n" * 2000, "form that Seedloft knows", id="csv"),
        (bytes(range(255, 0, -1)), "form that Seedloft knows"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(SourceError, match=f"saved.txt.*{cause}"):
        read(content)


@pytest.mark.parametrize(
    ("name", "cause"), [("absent", "does not exist"), ("", "is a folder"), ("a/b", "cannot be opened")]
)
def test_a_path_that_is_no_file(tmp_path, name, cause):
    (tmp_path / "a").touch()
    with pytest.raises(SourceError, match=cause):
        list(read_file(tmp_path / name, pytest.fail))


@pytest.mark.parametrize(("start", "between", "end"), [("", "\n", ""), ("[", ",", "]")])
def test_a_long_file_is_never_held_whole(tmp_path, start, between, end):
    row = json.dumps({"id": "c", "link_id": "t3_a", "body": "hello", "padding": "x" * 20_000})
    path = tmp_path / "long"
    path.write_text(start + between.join([row] * 2000) + end)
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_file(path, pytest.fail)) == 2000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()


@given(
    st.sampled_from([*LAYOUTS.values(), LAYOUTS["pretty array"].replace('"c1"', "c1")]), st.integers(1, 40)
)
def test_where_the_pieces_end_makes_no_difference(layout, size):
    data = layout.encode()
    pieces = (data[start : start + size] for start in range(0, len(data), size))
    whole = list(json_stream.entries(b"", iter([data])))
    assert list(json_stream.entries(b"", pieces)) == whole


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "first", ["Café;https://a.example/x", "[Café](https://a.example/x)", "<https://a.example/x> Café"]
)
def test_the_curators_list(tmp_path, encoding, first):
    path, problems = tmp_path / "list", []
    path.write_bytes(f"{first}\r\nto do\r\n".encode(encoding))
    [post] = read_file(path, problems.append)
    assert (post.platform, post.kind, post.thread_id) == ("curator", "listed", post.id)
    assert [(link.url, link.anchor) for link in post.links] == [("https://a.example/x", "Café")]
    *assumed, left_out = problems
    assert "list, line 2: " in left_out
    assert ["read as cp1252" in note for note in assumed] == [True] * (encoding == "cp1252")


def test_a_listed_page_has_one_id(tmp_path):
    (tmp_path / "one").write_text("http://www.a.example/x?utm_source=z\na.example/x\nb.example")
    (tmp_path / "two").write_text("Title,https://a.example/x")
    first, other = read_file(tmp_path / "one", pytest.fail)
    [again] = read_file(tmp_path / "two", pytest.fail)
    assert first.id == again.id != other.id
    assert [link.url for link in first.links] == [
        "http://www.a.example/x?utm_source=z",
        "https://a.example/x",
    ]


def test_a_document_must_be_saved_as_csv(tmp_path):
    with zipfile.ZipFile(tmp_path / "list.docx", "w") as sheet:
        sheet.writestr("[Content_Types].xml", "")
    with pytest.raises(SourceError, match="Save it as CSV"):
        list(read_file(tmp_path / "list.docx", pytest.fail))
