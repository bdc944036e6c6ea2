"""Comment services on a server that is acting as a proxy. Each comment is (id, parent, author, text)."""

import json

from support.server import Reply, as_json

DISQUS = "https://disqus.com/embed/comments/?*"
GISCUS = "https://giscus.app/api/discussions?*"
SEARCH = "https://api.github.com/search/issues?*"
ISSUES = "https://api.github.com/repos/ines/weir/issues"
GISCUS_TAG = (
    '<script src="https://giscus.app/client.js" data-repo="ines/weir" data-mapping="pathname"></script>'
)
UTTERANCES_TAG = (
    '<script src="https://utteranc.es/client.js" repo="ines/weir" issue-term="pathname"></script>'
)
OVER_LIMIT = as_json({"message": "API rate limit exceeded"}, 403, X_RateLimit_Remaining=0)
DISQUS_OUTAGE = Reply('<script id="disqus-threadData">{"code": 15, "response": "Internal error"}</script>')


def _time(id):
    return f"2024-04-01T10:{id % 60:02}:00"


def disqus_embed(identifier):
    return f"""<div id="disqus_thread"></div><script>var disqus_shortname = 'weir';
               var disqus_config = function () {{ this.page.identifier = '{identifier}'; }};</script>"""


def disqus_frame(comments, *, has_next=False):
    posts = [
        {
            "id": str(id),
            "parent": parent,
            "createdAt": _time(id),
            "message": f"<p>{text}</p>",
            "isDeleted": text is None,
            "ipAddress": "192.0.2.77",
            "author": {"name": author, "email": "reader@post.example"},
        }
        for id, parent, author, text in comments or ()
    ]
    data = {"cursor": {"hasNext": has_next}, "response": {"posts": posts} if comments else "No such thread"}
    return Reply(f'<html><script type="text/json" id="disqus-threadData">{json.dumps(data)}</script>')


def giscus_page(comments, after):
    """One top comment to a page."""

    def item(id, _parent, author, text):
        replies = [item(*each) for each in comments if each[1] == id]
        said = {"author": {"login": author}, "createdAt": f"{_time(id)}Z", "bodyHTML": f"<p>{text}</p>"}
        return {"id": f"DC_{id}", "replies": replies, "replyCount": len(replies), **said}

    if not comments:
        return as_json({"error": "Discussion not found"}, 404)
    top, at = [item(*each) for each in comments if each[1] is None], int(after or 0)
    page = {"hasNextPage": at + 1 < len(top), "endCursor": str(at + 1)}
    return as_json({"discussion": {"comments": top[at : at + 1], "pageInfo": page}})


def issue_comments(comments):
    return as_json(
        [
            {"id": id, "user": {"login": author}, "created_at": f"{_time(id)}Z", "body": text}
            for id, _, author, text in comments
        ]
    )


def substack_preloads(id, count, audience="everyone"):
    post = {"post": {"id": id, "comment_count": count, "audience": audience}}
    return f"<script>window._preloads    = JSON.parse({json.dumps(json.dumps(post))})</script>"


def substack_comments(comments):
    def item(id, _parent, author, text):
        children = [item(*each) for each in comments if each[1] == id]
        return {"id": id, "name": author, "body": text, "date": f"{_time(id)}.000Z", "children": children}

    return as_json({"comments": [item(*each) for each in comments if each[1] is None]})
