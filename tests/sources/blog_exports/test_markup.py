import pytest

from seedloft.core.models.blog_exports import Reason
from seedloft.sources.blog_exports.markup.lines import public_name
from seedloft.sources.blog_exports.markup.paragraphs import with_paragraphs
from support.xml_exports import EMAIL, SITE, Read, attachment, wxr, wxr_item


def shown(body, *others, **fields):
    return Read(wxr(wxr_item(1, body, **fields), *others)).posts[0].html.replace(">\n<", "><")


def block(name, inside, settings=""):
    return f"<!-- wp:{name} {settings} -->\n{inside}\n<!-- /wp:{name} -->"


def figure(name, caption="", alt=""):
    caption = caption and f"<figcaption>{caption}</figcaption>"
    return f'<figure><img src="{SITE}/files/{name}" alt="{alt}">{caption}</figure>'


def link(url):
    return f'<a href="{url}">{url}</a>'


@pytest.mark.parametrize(
    ("markup", "html"),
    [
        ("a\r\nb\r\n \r\n\r\nc", "<p>a<br>\nb</p>\n<p>c</p>"),
        ("a<br />\nb", "<p>a<br>\nb</p>"),
        ("a\n<ul>\n<li>b\nc</li>\n</ul>\nd", "<p>a</p>\n<ul>\n<li>b<br>\nc</li>\n</ul><p>d</p>"),
        ("<pre>a\n\nb</pre>", "<pre>a\n\nb</pre>"),
        ("<p>a\n\nb</p>", "<p>a</p>\n<p>b</p>"),
        ("<blockquote>a</blockquote>", "<blockquote><p>a</p>\n</blockquote>"),
        ('<a\n\nhref="x">a</a> < b', '<p><a\n\nhref="x">a</a> < b</p>'),
        ("<script>a\n\nb</script>", "<p><script>a\n\nb</script></p>"),
    ],
)
def test_blank_lines_part_paragraphs(markup, html):
    assert with_paragraphs(markup) == html


CAPTIONED = '<figure><a href="b"><img src="a"></a><figcaption>A <i>gull</i> [sic]</figcaption></figure>'


@pytest.mark.parametrize(
    ("markup", "html"),
    [
        ('[caption id="1"]<a href="b"><img src="a"></a> A <i>gull</i> [sic][/caption]', CAPTIONED),
        ('[caption caption="A <i>gull</i> [sic]"]<a href="b"><img src="a"></a>[/caption]', CAPTIONED),
        (
            '[sourcecode language="c"]\nif (a < b)\n\n  [gallery] <!-- c -->\n[/sourcecode]',
            '<pre><code class="language-c">if (a &lt; b)\n\n  [gallery] &lt;!-- c --&gt;</code></pre>',
        ),
        ("[xml]&lt;a&gt;&amp;lt;[/xml]", '<pre><code class="language-xml">&lt;a&gt;&amp;lt;</code></pre>'),
        ("[embed]https://v.example/1[/embed]", f"<p>{link('https://v.example/1')}</p>"),
        (
            "[youtube=https://v.example/?a=1&amp;copy=2]",
            f"<p>{link('https://v.example/?a=1&amp;copy=2')}</p>",
        ),
        ("[vimeo 12345]", f"<p>{link('https://vimeo.com/12345')}</p>"),
        ("a\n\nhttps://v.example/1", f"<p>a</p><p>{link('https://v.example/1')}</p>"),
        ("<pre>\nhttps://v.example/1\n</pre>", "<pre>\nhttps://v.example/1\n</pre>"),
        (
            "[audio https://a.example/a.mp3]",
            '<p><audio controls><source src="https://a.example/a.mp3"></audio></p>',
        ),
        ("a<!--more On!--> b<!--nextpage-->c", "<p>a b</p><p>c</p>"),
        ("a <!--> b <!-- c --> d <!-- e", "<p>a  b  d &lt;!-- e</p>"),
        ("[[gallery]] [[code]a[/code]]", "<p>[gallery] [code]a[/code]</p>"),
        (block("paragraph", "<p>a\nb</p>", '{"c":1}') + "d\n\ne", "<p>a\nb</p><p>d</p><p>e</p>"),
    ],
)
def test_stored_markup_becomes_what_readers_saw(markup, html):
    assert shown(markup) == html


@pytest.mark.parametrize(
    "text",
    [
        "He [sic] wrote a[i], b[c] and [1].",
        "[video] and [gist] and [code] and [private] and [youtube is down]",
        '[chart kind="pie"]a[/chart]',
        "[team_member]a[/team_member] [not_logged_in]b[/not_logged_in]",
        f"Write to [me at {EMAIL}].",
    ],
)
def test_other_text_in_brackets_stays(text):
    assert shown(text) == f"<p>{text}</p>"


def test_galleries_and_featured_images_are_found_later_in_the_file():
    files = [
        attachment(7, "a.jpg", caption="Ebb", post_parent=1, menu_order=2),
        attachment(8, "b.png", post_parent=1, menu_order=1, meta={"_wp_attachment_image_alt": "Boat"}),
        attachment(9, "c.pdf", post_parent=1),
        attachment(10, "d.jpg", status="private", post_parent=1),
    ]
    a, b = figure("a.jpg", "Ebb"), figure("b.png", alt="Boat")
    assert shown("[gallery]", *files) == b + a
    assert shown('[gallery ids="7, 8"]', *files) == a + b
    assert shown("[gallery exclude=8]", *files) == a
    assert shown("x", *files, meta={"_thumbnail_id": 7}) == figure("a.jpg") + "<p>x</p>"
    smaller = f'<img src="{SITE}/files/a-300x200.jpg">'
    assert shown(smaller, *files, meta={"_thumbnail_id": 7}) == f"<p>{smaller}</p>"
    assert Read(wxr(wxr_item(1, '[gallery ids="7,8"]'))).left_out == {("picture", Reason.NO_URL): 2}


def test_footnotes_and_published_reused_blocks_are_put_in_their_place():
    def reused(id):
        return f'<!-- wp:block {{"ref":{id}}} /-->'

    others = [
        wxr_item(2, block("paragraph", "<p>Again.</p>"), post_type="wp_block"),
        wxr_item(3, "secret", post_type="wp_block", status="draft"),
        wxr_item(4, reused(4) * 2, post_type="wp_block"),
    ]
    body = "".join(map(reused, (2, 3, 4))) + "<!-- wp:footnotes /-->"
    html = shown(body, *others, meta={"footnotes": '[{"id": "n", "content": "Ibid."}]'})
    assert html == '<p>Again.</p><ol><li id="n">Ibid.</li></ol>'


@pytest.mark.parametrize(
    "hidden",
    [
        "[members]secret[/members]",
        "[youtube dQw4w9WgXcQ] [s2If is_user_logged_in()]secret[/s2If] [/youtube]",
        '[caption]<img src="a">[restrict]secret[/restrict][/caption]',
        block("premium-content/container", block("group", "secret") + "secret"),
        block("group", block("group", "secret") + "secret", '{"blockVisibility":{"hideBlock":true}}'),
    ],
)
def test_text_for_members_is_left_out_and_its_post_marked(hidden):
    read = Read(wxr(wxr_item(1, f"open {hidden}")))
    assert (read.holds("open", "secret"), read.posts[0].restricted) == (["open"], True)
    assert read.left_out == {("passage", Reason.MEMBERS_ONLY): 1}


def test_a_post_with_a_paywall_is_kept_whole_and_marked():
    read = Read(wxr(wxr_item(1, "open <!-- wp:jetpack/paywall /-->paid")))
    assert (read.holds("open", "paid"), read.posts[0].restricted) == (["open", "paid"], True)
    assert not read.left_out


@pytest.mark.parametrize("address", ["ada@mail.example", "(192.0.2.7)", "2001:db8::7a", "[fe80::1]"])
def test_a_name_loses_an_address(address):
    assert public_name(f"Ada :: 10:30:15 {address}") == "Ada :: 10:30:15"


@pytest.mark.parametrize(
    "markup",
    [
        f"<!-- ask {EMAIL} -->",
        f'[contact-form subject="[Tides] secret" to="{EMAIL}"][contact-field label="Name"/][/contact-form]',
        f"[mail_form recipient='{EMAIL}' api_key=secret]",
        block("jetpack/contact-form", "", f'{{"to":"{EMAIL}"}}'),
        f'<form><input type="hidden" name="business" value="{EMAIL}"></form>',
    ],
)
def test_addresses_and_keys_that_readers_did_not_see_are_dropped(markup):
    assert Read(wxr(wxr_item(1, f"before {markup} after"))).holds("before", "after", EMAIL, "secret") == [
        "before",
        "after",
    ]
