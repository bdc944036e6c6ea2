import pytest

from seedloft.extract.comments.widgets import unread_widget
from seedloft.extract.html.document import Document


def widget_in(markup, has_comments=False):
    return unread_widget(Document("http://weir.example/a", markup.encode()), has_comments=has_comments)


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("<div id=disqus_thread></div>", "Disqus"),
        ("<script>s.src = '//' + name + '.disqus.com/embed.js'</script>", "Disqus"),
        ('<script src="https://giscus.app/client.js"></script>', "giscus"),
        ('<script src="https://utteranc.es/client.js"></script>', "utterances"),
        ('<div class="wide fb-comments"></div>', "Facebook"),
        ("<fb:comments></fb:comments>", "Facebook"),
        ("<hyvor-talk-comments></hyvor-talk-comments>", "Hyvor Talk"),
        ('<div id="commento"></div>', "Commento"),
        ("<section id='isso-thread'></section>", "Isso"),
        ('<code>&lt;div id="disqus_thread"&gt; https://giscus.app/client.js</code>', None),
        ("<style>#disqus_thread, .fb-comments {}</style><script src=//a.disqus.com/count.js></script>", None),
    ],
)
def test_a_widget_is_known_by_its_markup_or_script(markup, name):
    assert widget_in(markup) == name


def test_comments_that_were_read_may_be_the_widgets_own_unless_it_uses_a_frame():
    assert widget_in("<div id=isso-thread></div>", has_comments=True) is None
    assert widget_in("<div id=disqus_thread></div>", has_comments=True) == "Disqus"
