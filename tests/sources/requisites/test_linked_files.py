import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.html.links import hrefs, resolve_all
from seedloft.sources.requisites import requisites_of

HERE = "http://a.example/post/"


@pytest.mark.parametrize(
    ("html", "verdict"),
    [
        ('<a href="/tool.zip">a</a>', "needed"),
        ('<a href="//b.example/paper.pdf">a</a>', "needed"),
        ('<a href="//b.example/i/A7"><span><img src="//b.example/i/A7=w320"></span></a>', "needed"),
        ('<a href="//b.example/get?id=1" type="application/pdf">a</a>', "needed"),
        ('<a href="//b.example/get?id=1" download="levels.csv">a</a>', "needed"),
        ('<a href="/levels.json" download>a</a>', "needed"),
        ('<a href="//b.example/photo/7"><img src="/small.jpg"></a>', "possible"),
        ('<a href="//b.example/get?id=1" download>a</a>', "possible"),
        ('<a href="//b.example/pdf/1234">a</a>', "possible"),
        ('<a href="//b.example/r/1234">The report (PDF)</a>', "possible"),
        ('<a href="//b.example/wiki/File:Weir.jpg">a</a>', "possible"),
        ('<a href="//b.example/tool.zip" download>a</a>', None),
        ('<a href="//b.example/about">a</a>', None),
        ('<a href="//b.example/"><img src="/banner.png"></a>', None),
        ('<a href="//b.example/ada"><img src="/icon.png" width=16></a>', None),
        ('<a href="//b.example/sharer.php?u=a"><img src="/share.png"></a>', None),
        ('<a href="/logout"><img src="/door.png"></a>', None),
    ],
)
def test_which_links_are_files(html, verdict):
    page = Document(HERE, html.encode())
    (link,) = resolve_all(hrefs(page), HERE)
    row = requisites_of("a.example", HERE, page, [link])
    assert ("needed" if link in row.needs else "possible" if link in row.roles else None) == verdict
    assert link not in requisites_of("a.example", HERE, page).roles
