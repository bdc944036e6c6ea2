"""The blogs as an OPML 2.0 subscription list."""

from xml.etree import ElementTree

from ...core.urls import bare_host
from ...core.wording import counted
from ..seed_list import SeedList
from .common import Written, safe_line


def opml(seeds: SeedList) -> Written:
    root = ElementTree.Element("opml", version="2.0")
    title = ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title")
    title.text = safe_line(seeds.topic) or "Blogs"
    body = ElementTree.SubElement(root, "body")
    for blog in seeds.blogs:
        home, feed = blog["home"], blog["feed"]
        name = safe_line(blog["title"]) or bare_host(home)
        link = {"type": "rss", "xmlUrl": feed} if feed else {"type": "link", "url": home}
        ElementTree.SubElement(body, "outline", {"text": name, "title": name, **link, "htmlUrl": home})
    ElementTree.indent(root)
    warnings = []
    if feedless := sum(not blog["feed"] for blog in seeds.blogs):
        warnings.append(
            f"No feed is known for {counted(feedless, 'blog')}, which feed readers will skip. "
            "`seedloft harvest` looks for feeds."
        )
    content = ElementTree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"
    return Written(content, len(seeds.blogs), warnings, "blog")
