"""Comment services whose script loads a post's comments, so that the page's own markup lacks them."""

import re

from ..html.document import Document

# Most services fill an element with a fixed id.
_BY_ID = {
    "disqus_thread": "Disqus",
    "hyvor-talk-view": "Hyvor Talk",
    "remark42": "Remark42",
    "cusdis_thread": "Cusdis",
    "fastcomments-widget": "FastComments",
    "graphcomment": "GraphComment",
    "discourse-comments": "Discourse",
    "coral_thread": "Coral",
    "lv-container": "LiveRe",
    "vk_comments": "VK",
    "commento": "Commento",
    "isso-thread": "Isso",
    "IDCommentsPostTitle": "IntenseDebate",
    "gitalk-container": "Gitalk",
    "vcomments": "Valine",
    "waline": "Waline",
    "twikoo": "Twikoo",
    "tcomment": "Twikoo",
    "SOHUCS": "Changyan",
}
# For the others, a mark and the elements that may bear it. Each mark costs a search of every post.
_BY_MARK = (
    (".disqus.com/embed", "script, iframe", "Disqus"),
    ("giscus.app/", "script, iframe", "giscus"),
    ("utteranc.es/", "script, iframe", "utterances"),
    ('data-ghost-comments="', "script", "Ghost"),
    ("squarespace-comments", ".squarespace-comments", "Squarespace"),
    ("fb-comments", ".fb-comments", "Facebook"),
    ("<fb:comments", r"fb\:comments", "Facebook"),
    ("<hyvor-talk-comments", "hyvor-talk-comments", "Hyvor Talk"),
    ("<comentario-comments", "comentario-comments", "Comentario"),
)
# These draw into the page, where a rendered page's comments can be read. The rest use a frame.
_UNFRAMED = {
    "Commento",
    "Comentario",
    "Isso",
    "IntenseDebate",
    "Gitalk",
    "Valine",
    "Waline",
    "Twikoo",
    "Squarespace",
}
# A harvest asks these for their comments, so another service on the same page is named first.
_ASKED = {"Disqus", "giscus", "utterances"}
_ID = re.compile(rb"""id=["']?([\w-]{6,20})""")


def unread_widget(document: Document, *, has_comments: bool) -> str | None:
    """The service that keeps comments which were not read. `has_comments`: some were read from the page."""
    # The bytes are searched first, since selectors are slow. The tree then rules out a post that quotes one.
    source, tree = document.source, document.tree
    ids = sorted(_BY_ID.keys() & {found.decode() for found in _ID.findall(source)})
    names = [_BY_ID[each] for each in ids if tree.css_first(f"#{each}")]
    names += [
        name
        for mark, selector, name in _BY_MARK
        if mark.encode() in source and any(mark in (node.html or "") for node in tree.css(selector))
    ]
    unread = (name for name in names if not (has_comments and name in _UNFRAMED))
    return min(unread, key=_ASKED.__contains__, default=None)
