"""A blog whose posts get worse between two harvests."""

from seedloft.curate.exports import post_rows
from seedloft.stages.harvest import harvest
from support.blogs import Blog, prose
from support.server import Reply

ADA, BEN, CY = (("Ada", prose("first", 12)), ("Ben", prose("second", 12)), ("Cy", prose("third", 12)))


def posts(collection, field):
    return {post["url"]: post[field] for post in post_rows(collection)}


def worsened(collection, web):
    """Gives the blog, its posts' first texts, and the second harvest's outcome."""
    blog = Blog(web, posts=7)
    teaser, spam, stub, notice, edited, foreign, _ = blog.entries
    teaser.comments, edited.comments = [ADA], [ADA, BEN, CY]
    teaser.body += '<img src="/heron.png">'
    web.pages[f"{blog.home}heron.png"] = Reply("heron", content_type="image/png")
    blog.publish()
    harvest(collection, [blog.home])
    texts = posts(collection, "text")
    teaser.body, teaser.comments = "<p>This post is for paying subscribers only.</p>", []
    spam.body += '<p style="display:none">Buy cheap viagra online, no prescription.</p>'
    stub.body, notice.body = "<p>Hups.</p>", "<p>This post has been removed.</p>"
    edited.body, edited.comments = f"{edited.body}<p>Correction: a cormorant.</p>", [BEN]
    blog.publish()
    web.pages[blog.url(foreign)] = blog.frame("Huolto", f"<h1>Huolto</h1><p>{prose('katko', 150)}</p>")
    return blog, texts, harvest(collection, full=True)
