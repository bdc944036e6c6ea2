import pytest

from seedloft.sources.lists.url_lists import listed_urls, typed_urls

A, B = "https://a.example/1", "https://b.example/2"


def read(reader, text):
    problems = []
    return [tuple(listed) for listed in reader(text, problems.append)], problems


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("https://example,org/f", "host name"),
        ("https://www.example,org/f", "host name"),
        ("www.example,org", "host name"),
        ("https://www,example.org/f", "host name"),
        ("https://example..org/", "host name"),
        ("https://www.example. org/f", "host name"),
        ("https://exampleorg/f", "host name"),
        ("https://*.example.org/", "host name"),
        ("http://2024", "host name"),
        ("http://https://example.org/h", "http twice"),
        ("https://http//example.org", "http twice"),
        (A + B, "two URLs"),
        ("https://example.org/a-long-sto…", "cut short"),
        ("https://example.org/a-long-sto...", "cut short"),
        ("https://example.org/Pow\ufffdd", "garbled"),
        ("https://example.org/CafÃ©", "garbled"),
        ("https://example.org/story Annual report.pdf", "%20"),
        ("report.pdf", "no URL"),
        ("notes.md", "no URL"),
        ("https:/example.org/f", "no URL"),
        ("C:\\Users\\jo\\page.html", "no URL"),
    ],
)
def test_a_slip_is_named_wherever_it_stands(line, cause):
    for reader, text, number in [
        (typed_urls, f"{line}\r\n{A}", 1),
        (listed_urls, f"{line}\n{A}", 1),
        (listed_urls, f"url,title\n{A},Weir\n{line},Dam", 3),
        (listed_urls, f"{A}\tWeir\n{line}\tDam", 2),
    ]:
        found, [problem] = read(reader, text)
        assert [url for url, _ in found] == [A]
        assert problem.startswith(f"line {number}: ") and cause in problem


@pytest.mark.parametrize("between", ["\t", " ", " - ", "|", ",", ";", ": "])
def test_a_title_is_never_part_of_the_url(between):
    assert read(typed_urls, f"{A}{between}The weir") == ([(A, "The weir")], [])
    assert read(typed_urls, f"{A}{between}The weir\n{B}") == ([(A, "The weir"), (B, "")], [])


@pytest.mark.parametrize(
    "url",
    [
        "https://a.example/map/51.5,-0.12",
        "https://a.example/?q=Paris,France",
        "https://a.example/wiki/Washington,_D.C.",
        "https://a.example/share?text=see%20https://b.example/",
        "https://a.example/#/route",
        "https://пример.рф/a",
        "http://[::1]:8000/",
        "http://intranet:8080/",
        "127.0.0.1:8000/a",
        "www.gov.md",
    ],
)
def test_an_odd_but_sound_url_stays_whole(url):
    assert read(typed_urls, url) == ([(url, "")], [])


def test_a_bad_line_is_quoted_without_its_password():
    _, [problem] = read(typed_urls, f"https://jo:{'secret' * 20}@example,org/")
    assert "secret" not in problem


def test_a_second_url_needs_no_scheme():
    assert read(typed_urls, f"{A} www.b.example/2") == ([(A, ""), ("www.b.example/2", "")], [])


def test_typed_text_may_begin_with_headings_but_with_no_other_words():
    assert read(typed_urls, f"Title\tURL\nWeir\t{A}") == ([(A, "Weir")], [])
    assert read(typed_urls, f"no URL\n{A}")[1] == ["line 1: there is no URL in `no URL`, so it was left out."]
