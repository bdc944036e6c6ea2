import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedloft.extract.uzunext.unchanged import is_unchanged
from support.themes import document


def captures(template, *tokens):
    return [document(template.replace("@", token)) for token in tokens or ("17", "4f09a")]


@pytest.mark.parametrize(
    "template",
    [
        "<html><body><p>Mud</p></body></html><!-- Page made in 0.@ seconds -->",
        "<!-- z @ --><html><head><!-- a @ --></head><body><p>Mud</p><!-- b @ --></body><!-- c @ -->",
        "<head><script>var nonce = '@';</script></head><p>Mud",
        '<head><script type="text/javascript" id="x-js">\r\n/* <![CDATA[ */ t = @\r\n</script></head><p>Mud',
        "<p>No difference at all",
    ],
)
def test_a_new_token_in_a_script_or_comment_needs_no_parse(template):
    earlier, later = captures(template)
    assert is_unchanged(earlier, later)
    assert not later.is_parsed


@pytest.mark.parametrize(
    "template",
    [
        "<p>@ comments</p><!-- @ -->",
        '<p><a href="/?v=@">Mud</a>',
        '<head><script type="application/ld+json">{"datePublished": "@"}</script></head>',
        '<head><script itemprop="name">x @</script></head>',
        '<head><script src="/a.js?v=@"></script></head>',
        "<p>Mud <script>x = @</script>",
        '<p><img alt="<!-- x @ -->">',
        "<title><!-- x @ --></title>",
        "<textarea></html><!-- x @ -->",
        "<head><title><script>x @</script></title><script>x 17</script></head>",
        "<head><title><script>x\n@</script></title><script>x\r17</script></head>",
        "<head><title><!-- \ufffd @ --></title><!-- \0 17 --></head>",
        "<!-->Mud @ -->",
        "<!-- a --!>Mud @ -->",
        "<p>Mud<!-- never closed @",
    ],
)
def test_anything_else_is_left_to_the_parser(template):
    assert not is_unchanged(*captures(template))


@pytest.mark.parametrize("later", ["pills", "1 --><p>Pills</p><!-- 2", "1 --!><p>Pills</p>", ""])
def test_only_a_token_may_replace_a_token(later):
    assert not is_unchanged(*captures("<p>Mud</p><!-- x @ -->", "1", later))


def test_another_url_is_another_page():
    assert not is_unchanged(document("<p>Mud", "http://a.example/"), document("<p>Mud", "https://a.example/"))


FRAGMENTS = (
    "<head> </head> <body> </body> </html> <p> <title> </title> <textarea> <noscript> <svg> <table> <xmp> "
    "<script> </script> <!-- --> --!> <!--> <a\ttitle=' '> <![CDATA[ < </ - > \r \0 x @ @ "
    "<!--@--> <!--x.@--> <!--y.@--> <script>@</script> <script>z.@</script>"
)


def without_scripts_and_comments(page):
    page.tree.head.strip_tags(["script"])
    nodes = page.tree.root.traverse(include_text=True)
    return [(node.tag, node.text_content or node.attributes) for node in nodes if not node.is_comment_node]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS.split(" ")), max_size=7).map("".join))
def test_the_parser_agrees_however_broken_the_markup(template):
    earlier, later = captures(template)
    if is_unchanged(earlier, later):
        assert without_scripts_and_comments(earlier) == without_scripts_and_comments(later)
