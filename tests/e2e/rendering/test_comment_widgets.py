"""Comments of a widget that only a script file adds to the page."""

from seedloft import harvest, reextract, withhold
from support import comment_services as services
from support.blogs import Blog
from support.browser import browser_allowed
from support.collections import sql
from support.leaks import packed_and_posts, showing
from support.server import Reply

DRAW = """const frame = document.createElement("iframe");
          frame.src = "https://disqus.com/embed/comments/?base=default&f=weir&t_d=A&t_i=" + location.pathname;
          document.getElementById("disqus_thread").append(frame);"""


def test_the_thread_is_found_in_the_rendered_page(collection, secure_web):
    blog = Blog(secure_web, posts=4)
    for url in blog.urls:
        secure_web.pages[url] += '<div id="disqus_thread"></div><script src="/app.js"></script>'
    secure_web.pages[f"{blog.home}app.js"] = Reply(DRAW, content_type="text/javascript")
    secure_web.pages[services.DISQUS] = services.disqus_frame([(1, None, "Runa", "Quince jam!")])
    with browser_allowed():
        harvest(collection, [blog.home])
    reextract(collection)
    assert set(sql(collection, "SELECT post_url, author FROM blog_comments")) == {
        (url, "Runa") for url in blog.urls
    }
    assert sql(collection, "FROM gaps WHERE kind = 'comments'") == []
    withhold(collection, commenter="Runa", reason="Asked")
    assert not showing(packed_and_posts(collection), "Runa", "Quince jam")
