"""Three blogs that a released Seedloft harvested, for later releases to harvest again."""

from seedloft.core.folder import Folder
from seedloft.stages.steps.rule_files import load_rules
from support.blogs import Blog, prose
from support.collections import sql
from support.server import Reply

# A change in the text extracted from this markup would change the digests in existing collections.
_MARKUP = [
    "<h3>Levels</h3><ul><li>Weir: 2&nbsp;m<li>Mill:<ol><li>race<li>pond</ol></ul>",
    "<pre><code>if level &gt; 2:\n    ring()</code></pre><p>One<br>two <em>and</em><b>three</b>.</p>",
    "<blockquote><p>Überschwemmung, наводнение, 洪水 🌊</blockquote><table><tr><th>Day<td>3</table>",
    '<figure><img src="/reed.png" alt="Reeds"><figcaption>At dawn</figcaption></figure>',
]
TEASER = "<p>This post is for paying subscribers only.</p>"


def publish(web):
    """A blog with every kind of listing, one that gets worse, and one whose harvest is killed."""
    weir, mill, ferry = (Blog(web, f"http://{name}.example/", posts=6) for name in ("weir", "mill", "ferry"))
    for entry, markup in zip(weir.entries, _MARKUP, strict=False):
        entry.body += markup
    for blog in (weir, mill):
        blog.entries[0].comments = [("Odile", "The heron was there again."), ("Tam", "So was the otter.")]
    weir.head += '<link rel="alternate" type="application/rss+xml" href="/comments/feed/">'
    for blog in (weir, mill, ferry):
        blog.publish()
    pageless = f"<item><title>An aside</title><description>{prose('aside')}</description></item>"
    remark = (
        f"<item><title>By: Tam</title><link>{weir.urls[0]}#comment-51</link><author>Tam</author>"
        "<description>So was the otter.</description></item>"
    )
    web.pages |= {
        f"{weir.home}feed/": weir.feed([], items=[*map(weir.item, weir.entries[:4]), pageless]),
        f"{weir.home}comments/feed/": weir.feed([], items=[remark]),
        f"{weir.home}sitemap.xml": weir.sitemap(weir.entries, "<lastmod>2024-01-01</lastmod>"),
        f"{weir.home}reed.png": Reply("reeds", content_type="image/png"),
    }
    return weir, mill, ferry


def worsen(mill):
    mill.entries[0].comments = []
    mill.entries[1].body = TEASER
    mill.publish()


def pages_asked(web):
    """Without URLs that are requested again in time: robots.txt, missing pages and the killed harvest's."""
    return sorted(url for url in web.asked if url in web.pages and "ferry" not in url)


def versions(path):
    rows = sql(path, "SELECT url, title, text FROM blog_post_versions ORDER BY ALL")
    return [list(row) for row in rows]


def rule_origins(path, blog):
    rules = load_rules(Folder(path), blog.home)
    picks = {name: [pick.origin for pick in found] for name, found in rules.picks.items()}
    return {"declared": sorted(rules.declared), "body": [rule.origin for rule in rules.body], **picks}
