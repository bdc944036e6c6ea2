import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.posts.standing import read_standing_page
from seedloft.extract.rules.model import BodyRule, SiteRules

RULES = SiteRules(body=(BodyRule(select=".text"),))
WORDS = "<p>I have mended the boats of this harbour for thirty years, and I write about the weir.</p>"


def read(path, markup):
    page = f"<title>Me</title><body><main><h1>Me</h1>{markup}</main>"
    return read_standing_page(Document(f"http://weir.example{path}", page.encode()), RULES)


def thrice(form):
    return "".join(form.format(n=n, post=f"/2020/05/0{n}/eels-{n}/") for n in (1, 2, 3))


@pytest.mark.parametrize(
    ("path", "markup"),
    [
        ("/vita/", thrice('<li>201{n} <a href="/papers/{n}.pdf">The eels of the fen, part {n}</a></li>')),
        ("/who/", '<p>See my <a href="/vita/">curriculum vitae</a> or <a href="/mail/">write me 3</a>.</p>'),
        ("/projects/", thrice('<h2><a href="/projects/boat{n}/">Boat {n}</a></h2>' + WORDS)),
        ("/start/", WORDS + thrice('<h3><a href="{post}">Eels {n}</a></h3>')),
        (
            "/jobs/",
            thrice('<article><h3>Job</h3><div class="text"><p>Boatman at lock {n}</p></div></article>'),
        ),
    ],
)
def test_a_standing_page_is_read_to_its_end(path, markup):
    standing = read(path, markup if "article" in markup else f'<div class="text">{markup}</div>')
    assert standing is not None
    assert "3" in standing.content.text


@pytest.mark.parametrize(
    "markup",
    [
        thrice('<li>May {n} <a href="{post}">The eels of the fen</a></li>'),
        thrice('<div><a href="{post}">Eels {n}</a>' + WORDS + "</div>"),
        f'<h2><a href="/2020/05/01/eels/">Eels</a></h2>{WORDS}',
    ],
)
def test_a_listing_is_none(markup):
    assert read("/writing/", markup) is None
