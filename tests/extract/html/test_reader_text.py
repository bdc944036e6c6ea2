"""Text as a reader would copy it, from markup as the tools of the web write it."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from seedloft.extract.html.render import render_html, text_line

BASE = "https://weir.example/b/"
SQUARE = "<math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation>x^2</annotation></semantics></math>"
CODE = "a = 1\n\nif a:\n    go(2)"
LINES = list(enumerate(CODE.split("\n"), 1))
NUMBERS = "1\n2\n3\n4"


def text(html):
    return render_html(html, BASE).text


def each_line(template, between=""):
    return between.join(template.format(n=n, line=line) for n, line in LINES)


def cipher(address):
    return bytes([7, *(byte ^ 7 for byte in address.encode())]).hex()


def cases(**by_name):
    return pytest.mark.parametrize(("html", "expected"), by_name.values(), ids=by_name)


@cases(
    katex=(f'<span><span>{SQUARE}</span><span aria-hidden="true"><span>x</span>2</span></span>', "x²"),
    katex_without_mathml=('<span class="katex"><span aria-hidden="true">x+2</span></span>', "x+2"),
    mathjax_2=(
        f'<span class="MathJax_Preview">x^2</span><span class="MathJax"><nobr>x2</nobr>{SQUARE}</span>'
        '<script type="math/tex">x^2</script>',
        "x^2",
    ),
    mathjax_2_without_source=(
        f'<span class="MathJax"><nobr aria-hidden="true">x2</nobr>{SQUARE}</span>',
        "x²",
    ),
    mathjax_3=(f"<mjx-container><mjx-math>x2</mjx-math><mjx-assistive-mml>{SQUARE}</mjx-container>", "x²"),
    mathjax_3_svg=(
        '<mjx-container><svg><g data-mml-node="msup"><g data-mml-node="mi"><use data-c="78"/></g>'
        '<g data-mml-node="mn"><path data-c="32"/></g></g></svg></mjx-container>',
        "x²",
    ),
    mathjax_3_glyphs=('<mjx-container><mjx-mi><mjx-c class="mjx-c3C0 TEX-I"></mjx-c></mjx-container>', "π"),
    mathjax_4=('<mjx-container><mjx-math data-latex="x^2">x2</mjx-math></mjx-container>', "x^2"),
    mediawiki=(
        f'<span><span style="display: none;">{SQUARE}</span>'
        '<img src="f.svg" aria-hidden="true" class="mwe-math-fallback-image-inline" alt="x^2"></span>',
        "x²",
    ),
    wordpress=('<img src="//s.example/latex.php?latex=x" alt="x^2" class="latex">', "x^2"),
    kramdown=('<script type="math/tex">% <![CDATA[\nx < 2 %]]></script>', "x < 2"),
    accent=(r'<math alttext="{\displaystyle \hat y}"><mover><mi>y</mi><mo>^</mo></mover></math>', r"\hat y"),
    fraction=("<math><mfrac><mn>1</mn><mrow><mi>a</mi> <mo>+</mo> <msqrt><mn>2</mn></math>", "1/(a+√2)"),
)
def test_a_formula_is_given_once(html, expected):
    content = render_html(f"So {html}, then", BASE)
    assert (content.text, content.media) == (f"So {expected}, then", ())


LISTINGS = {
    "pygments": f'<table><tr><td class="linenos"><div><pre>{NUMBERS}</pre></div><td><div><pre>{CODE}</table>',
    "rouge": f"<pre><code><table><tr><td><pre>{NUMBERS}\n</pre><td><pre>{CODE}\n</pre></table></code></pre>",
    "hexo": f"<table><tr><td><pre>{each_line('<span>{n}</span><br>')}</pre>"
    f"<td><pre>{each_line('<span class=line>{line}</span><br>')}</pre></table>",
    "syntaxhighlighter": f"<table><tr><td class=gutter>{each_line('<div class=line>{n}</div>')}"
    f"<td class=code><div>{each_line('<div class=line><code>{line}</code></div>')}</div></table>",
    "crayon": f"<div><div><textarea readonly>{CODE}</textarea></div><div><table><tr>"
    f"<td class=crayon-nums>{each_line('<div>{n}</div>')}"
    f"<td class=crayon-code>{each_line('<div class=crayon-line>{line}</div>')}</table></div></div>",
    "gist": f"<table>{each_line('<tr><td data-line-number={n}></td> <td>{line}</td></tr>')}</table>",
    "rows": f"<pre><table>{each_line('<tr><td>{n}<td><pre class=line>{line}</pre>')}</table></pre>",
    "chroma": "<pre>" + each_line("<span class=line><span class=ln>{n}</span><span>{line}\n</span></span>"),
    "chroma's styles": "<pre>" + each_line("<span style='user-select:none'> {n}</span>{line}", "\n"),
    "linked numbers": "<pre>" + each_line("<span class=ln id=l{n}><a href=#l{n}>{n}</a></span>{line}", "\n"),
    "spaced": "<pre>" + each_line("<span class=lineno>{n}</span> {line}", "\n"),
    "org": "<pre>" + each_line("<span class=linenr>{n}: </span>{line}", "\n"),
    "unnamed": "<pre>" + each_line("<i>{n}</i>{line}", "\n"),
    "column": f"<pre><span class=line-numbers>{NUMBERS}</span><code>{CODE}</code></pre>",
    "prism": f"<pre><code>{CODE}<span class=line-numbers-rows><span></span></span></code></pre>",
    "beside": f"<div><pre>{CODE}</pre><div class=line-numbers>{each_line('<i>{n}</i><br>')}</div></div>",
    "after": f"<pre><code>{CODE}</code><ul class=pre-numbering>{each_line('<li>{n}')}</ul></pre>",
    "with a button": "<pre><button>Copy</button>" + each_line("<span class=ln>{n}</span>{line}", "\n"),
    "tables": each_line(
        "<div class=line><table><tr><td class=number>{n}<td><code>{line}</code></table></div>"
    ),
    "typed": each_line("{line}", "<br>").replace("    ", "&nbsp; &nbsp; "),
    "spans": "<pre>" + each_line("<span class=line>{line}</span>"),
    "list": "<pre><ol>" + each_line("<li>{line}</li>"),
    "textarea": f"<textarea>{CODE}</textarea>",
    "pasted": "<div style='white-space: pre'>" + each_line("<span>{line}</span>", "<br>"),
}


@pytest.mark.parametrize("name", LISTINGS)
def test_code_has_its_lines_and_no_line_numbers(name):
    assert text(LISTINGS[name]) == CODE


@cases(
    output=("<pre><span class=m>1</span> eel\n<span class=m>2</span> eels</pre>", "1 eel\n2 eels"),
    count=("<pre><span class=line>1</span>\n<span class=line>2</span></pre>", "1\n2"),
    basic=("<pre>10 PRINT\n20 GOTO 10</pre>", "10 PRINT\n20 GOTO 10"),
    steps=("<table><tr><td>1<td><code>ls</code><tr><td>2<td><code>cd</code></table>", "1\tls\n2\tcd"),
    ranks=("<table><tr><td class=number>1<td>Eel<tr><td class=number>2<td>Pike</table>", "1\tEel\n2\tPike"),
    years=("<table><tr><td class=timeline>2001<td class=timeline>Born</table>", "2001\tBorn"),
    errors=("<table><tr><td class=number>1<td class=code>A<tr><td class=number>2<td>B", "1\tA\n2\tB"),
    signals=("<table><tr><td><pre>1</pre><td><pre>A</pre><tr><td><pre>2</pre><td><pre>B", "1\n\nA\n\n2\n\nB"),
    hashes=("<pre><span class=c>1</span>a2b\n<span class=c>4</span>d5e</pre>", "1a2b\n4d5e"),
    pasted=('<pre><span style="margin:0;padding:0">1</span> + x\ny</pre>', "1 + x\ny"),
)
def test_the_authors_numbers_stay(html, expected):
    assert text(html) == expected


@cases(
    pre_wrap=('<p style="white-space:pre-wrap">a\n  b <i>c\nd</i></p><p>e\nf', "a\n  b c\nd\n\ne f"),
    overruled=('<p style="white-space: pre-line">a\n<i style="white-space:normal">b\nc</i>', "a\nb c"),
    poem=('<div class="poem">a\nb</div><div class="poem">c<br>\nd</div>', "a\nb\nc\nd"),
    block=('<span style="display:block">a</span><span class="line">b</span>c', "a\nb\nc"),
    wrapped=("川の\n  水、\n魚 と\neel\n한국\n어", "川の水、魚 と eel 한국 어"),
    substack=("""a<div class="latex-rendered" data-attrs='{"persistentExpression":"x^2"}'>""", "a\n\nx^2"),
    ruby=("<ruby>東<rp>(</rp><rt>とう</rt><rp>)</rp>京<rt>きょう</rt></ruby>へ", "東京へ"),
    footnote=('In 1953<sup><a href="#f">2</a></sup> it rose.<a href="#g">3</a>', "In 1953[2] it rose.[3]"),
    bracketed=('a<sup><a href="#f">[2]</a></sup> b<sup>[<a href="#f">3</a>]</sup>', "a[2] b[3]"),
    reference=('See step <a href="#s">3</a>. <a href="#back">↩︎</a>', "See step 3."),
    scripts=("10<sup>-3</sup> H<sub>2</sub>O 2<sup>n+1</sup> 1<sup>st</sup>", "10⁻³ H₂O 2^(n+1) 1st"),
    sidenote=('<p>Eels<span class="sidenote">Not pike.</span> swim.<p>On.', "Eels swim.\n\nNot pike.\n\nOn."),
    tooltip=('An <b>elver<span role="tooltip">young eel</span></b> swims', "An elver swims\n\nyoung eel"),
    invisible=("Was&shy;ser\u200bfall می\u200cرود 👩\u200d🔬", "Wasserfall می\u200cرود 👩\u200d🔬"),
    self_link=('<h2>Eels<a href="#e">\u200b</a><a href="/b/#e">§</a></h2>', "Eels"),
    hidden=('<p>a<span hidden>b</span></p><p style="DISPLAY: none">c</p>', "a"),
    spoiler=('<button>Show</button><div style="display:none">b</div><p hidden id="tab">c', "b\n\nc"),
    read_more=('<p>a<span style="display:none"> b</span></p><button>More</button>', "a b"),
    series=('<div class="s on">a</div><div class="s" hidden>b</div>', "a\nb"),
    answer=("<dl><dt>a<dd hidden>b</dl><p hidden x-show=open>c<p hidden class=spoiler>d", "a\nb\n\nc\n\nd"),
    question=("<button>Why?</button><p>Press <button>Save</button>", "Why?\n\nPress Save"),
    linked_words=('C<a href="/c#s">#</a> and RFC<a href="/r#a">822</a>', "C# and RFC822"),
    raised_space=("a<sup> </sup>b", "a b"),
    aria_hidden=('<p aria-hidden="true">a</p><b aria-hidden="true">b</b><i>b</i>', "a\n\nb"),
    buttons=(
        "<h3><button>Why?</button></h3>An <button>elver</button> is<p><button>Share",
        "Why?\n\nAn elver is",
    ),
    drawing=("<svg><title>Icon</title></svg><svg><text>Weir</text><text>Lock</text></svg>", "Weir\nLock"),
    ornament=("a<svg><text>❦</text></svg>", "a"),
    noscript=("<noscript>Please enable JavaScript.</noscript><noscript>Eels</noscript>", "Eels"),
    player=('<video src="v.mp4">Your browser cannot play this.</video>a', "a"),
    form=('<form><p>Vote</p><textarea name="why">Say why</textarea></form>', "Vote"),
)
def test_lines_annotations_and_controls(html, expected):
    assert text(html) == expected


@cases(
    wordpress=('<img src="/72x72/2764.png" alt="❤" class="wp-smiley">', "❤"),
    smiley=('<img src="/images/smilies/icon_wink.gif" alt=";)">', ";)"),
    github=('<img class="emoji" alt=":smile:" src="/unicode/1f604.png">', "😄"),
    twemoji=('<img src="/twemoji/svg/1f1eb-1f1f7.svg" alt="">', "🇫🇷"),
    facebook=(
        '<img width="16" src="/emoji.php/v9/1f642.png" alt=""><span style="display:none">🙂</span>',
        "🙂",
    ),
    small=('<img src="grin.gif" alt=":-D" width="15">', ":-D"),
    named=('<img class="wlEmoticon" src="e.png" alt="Smile">', ":Smile:"),
)
def test_emoji_are_characters(html, expected):
    content = render_html(f"a {html}", BASE)
    assert (content.text, content.media) == (f"a {expected}", ())
    assert "<img" not in content.html


@pytest.mark.parametrize(
    "attributes",
    [
        'src="/posts/emoji/chart.png" alt="chart"',
        'src="t.jpg" class="tex-mex" alt="Tacos"',
        'src="cat.jpg" alt="😀"',
        'src="my-smile.jpg" alt="smile"',
        'src="/emoji/1f600.png" width="600"',
    ],
)
def test_a_photograph_is_no_emoji(attributes):
    content = render_html(f"<img {attributes}>", BASE)
    assert (content.text, len(content.media)) == ("", 1)


def test_masked_addresses_are_restored():
    masked = f'<span data-cfemail="{cipher("é@fen.example")}">[email protected]</span>'
    link = f'<a href="/cdn-cgi/l/email-protection#{cipher("é@fen.example")}">'
    content = render_html(f'{link}{masked}</a><pre>to {masked}</pre><b data-cfemail="z">as is</b>', BASE)
    assert (content.text, content.links) == ("é@fen.example\n\nto é@fen.example\n\nas is", ())
    assert content.html.startswith('<a href="mailto:é@fen.example">é@fen.example</a>')


def test_a_title_is_read_as_a_body_is():
    title = f'<h1>I <img class="emoji" alt="❤"> ee&shy;ls<br><i data-cfemail="{cipher("a@b")}">x</i></h1>'
    tree = LexborHTMLParser(title)
    assert (text_line(tree.css("h1")[0]), text_line(tree.css("i")[0])) == ("I ❤ eels a@b", "a@b")
