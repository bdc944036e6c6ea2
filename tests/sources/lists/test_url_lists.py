import pytest

from seedloft.sources.lists.url_lists import listed_urls

A, B = "https://a.example/Weir_(dam)", "https://b.example/0,15,7.html?p=1&lang=de"


def read(text):
    return [tuple(listed) for listed in listed_urls(text, pytest.fail)]


@pytest.mark.parametrize(
    "text",
    [
        f"{A} Weir\n{B}  # Dam",
        f"Our list\n\n# old: https://c.example/\n1. Weir: {A}\n2) Dam ({B}).\n",
        f"- [Weir]({A})\n* Dam <{B}>",
        f"#1 Weir - “{A}”\n#2 Dam | {B}\u200b",
        f'Seeds,,\nn,Title,URL\n1,Weir,{A}\n,,\nn,Title,URL\n2,Dam,"{B}"\n',
        f"url,title,added\n{A},Weir,1/2/2024\n{B},Dam,3/4/2024",
        f"{A},Weir\n{B},Dam",
        f"Weir,{A}\nDam,{B}",
        f"sep=;\nWeir;{A}\nDam;{B}",
        f"Titel;Adresse;Notiz\nWeir;{A};a, b\nDam;{B};from https://c.example/",
        f"{A}\tWeir\n{B}\tDam\t",
        f'url,note\n{A},"\nWeir\n"\n"{B}",Dam',
        f'note,url\n"Weir,{A}\nDam,{B}',
        f'=HYPERLINK("{A}","Weir")\n=HYPERLINK("{B}";"Dam")',
        f'n,link\n1,"=HYPERLINK(""{A}"",""Weir"")"\n2,=HYPERLINK("{B}","Dam")',
        f"| Title | Link |\n|---|---|\n| Weir | {A} |\n| Dam | {B} |",
    ],
)
def test_lists_as_people_save_them(text):
    assert read(text) == [(A, "Weir"), (B, "Dam")]


@pytest.mark.parametrize(
    "urls",
    [
        [B, B + "2"],
        ["https://a.example/@1.5,2.5,9z"],
        ["https://a.example/p;jsessionid=4"],
        ["https://a.example/1,2", A, "https://c.example/"],
        ["https://web.archive.org/web/2020/https://a.example/"],
        ["https://a.example/annual report.pdf"],
        ["a.example", "www.b.example/notes", "bücher.example:8080/x"],
    ],
)
@pytest.mark.parametrize("heading", ["", "URL\n"])
def test_urls_stay_whole(urls, heading):
    assert read(heading + "\n".join(urls)) == [(url, "") for url in urls]


@pytest.mark.parametrize("between", [" ", ",", ", ", ";"])
def test_several_on_a_line(between):
    assert read(f"{A}{between}{B}") == [(A, ""), (B, "")]


@pytest.mark.parametrize(
    "line", ["ask J.Smith", "report.pdf", "jo@a.example", "htp://a.example/x", "https://"]
)
def test_a_line_with_no_url_is_named(line):
    problems = []
    assert len(list(listed_urls(f"{A}\n{line}\n{B}", problems.append))) == 2
    assert problems == [f"line 2: there is no URL in `{line}`, so it was left out."]
