import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from seedloft.extract.html.render import render_html

BASE = "https://weir.example/b/"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>One\n  <b>t</b>wo </p> <p>three</p>", "One two\n\nthree"),
        ("a<br>b<br> <br>c", "a\nb\n\nc"),
        ("<p>a</p><pre>  if x:\n    <i>y</i></pre>b", "a\n\n  if x:\n    y\n\nb"),
        ("<pre><div>a</div><div>b</div><button>Copy</button></pre>", "a\nb"),
        ('<pre><span class="comment"># why</span></pre>', "# why"),
        ('<h2 id="comments-on-eels">Eels<a href="#e">¶</a></h2>', "Eels"),
        ('<h2 class="header-anchor-post">Eels</h2><div id="comments">on eels</div>', "Eels\n\non eels"),
        ("a<script>b()</script><style>c{}</style><!-- d -->", "a"),
        ('<script type="math/tex">x^2</script>', "x^2"),
        ("<div>" * 3000 + "deep", "deep"),
    ],
    ids=lambda value: value[:30],
)
def test_text(html, text):
    assert render_html(html, BASE).text == text


def test_html_keeps_code_and_tables():
    html = '<pre><code class="language-c">a &lt; b</code></pre>'
    html += '<table><tbody><tr><td colspan="2">x</td></tr></tbody></table>'
    assert render_html(html, BASE).html == html


def test_a_lazy_image_is_listed_once_by_its_real_url():
    content = render_html(
        '<img src="blank.gif" data-src="weir.jpg"><noscript><img src="weir.jpg"></noscript>', BASE
    )
    assert (content.media, content.html) == ((f"{BASE}weir.jpg",), f'<img src="{BASE}weir.jpg">')


def test_urls_become_absolute():
    content = render_html(
        '<a href="../map">m</a><img src="s.jpg" srcset="m.jpg 2x, /l.jpg 3x">'
        '<video><source src="v.mp4"></video><iframe src="//tube.example/1"></iframe>',
        BASE,
    )
    assert content.links == ("https://weir.example/map",)
    assert content.media == ("https://weir.example/l.jpg", f"{BASE}v.mp4", "https://tube.example/1")
    assert f'srcset="{BASE}m.jpg 2x, https://weir.example/l.jpg 3x"' in content.html


ACTIVE = [
    *("<script>", "</script>", "<style>", "<svg onload=x()>", "<math>", "<mtext>", "<table>", "<noscript>"),
    *(
        "<iframe src=javascript:x()>",
        "<a href=' javascript:x()'>",
        "<img src=a onerror=x()>",
        "<xmp>",
        "<pre>",
    ),
    *(
        "<p onclick=x() title='\"><script>'>",
        "&lt;script&gt;",
        "<form action=a>",
        "<!--",
        "-->",
        "\0#",
        "&#0;p",
    ),
    *(
        "<span class=sidenote>a long note",
        "<span style='white-space:pre'>\n ",
        "<sup>",
        "<rt>",
        "</span>",
        "x",
    ),
    *("<textarea>", "<button>", "<img class=emoji alt='<script>'>", "<a data-cfemail=003c7376673e>", "<td>1"),
    *(
        "<img class=latex alt='<svg>'>",
        "<mjx-container><mjx-c class=mjx-c00>",
        "<a href=#n>1</a>",
        "<text>",
    ),
]


@given(st.lists(st.sampled_from(ACTIVE), max_size=10).map("".join))
def test_html_is_inert(html):
    content = render_html(html, BASE)
    assert "\0" not in content.text
    for node in LexborHTMLParser(content.html).css("*"):
        assert node.tag not in ("script", "style", "iframe", "svg", "form")
        for name, value in node.attributes.items():
            assert not name.startswith("on")
            assert name not in ("href", "src") or value.startswith(("https://", "#"))
