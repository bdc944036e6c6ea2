"""Made-up blogs for the extraction tests: a theme is a format string, and a story fills it."""

import random
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from seedloft.core.models.blogs import FeedEntry
from seedloft.extract.html.document import Document
from seedloft.extract.learn.rules import learn_rules
from seedloft.extract.posts.read import read_post

HOME = "https://weir.example/"
WORDS = (
    "river gauge heron sluice bank reed mud flood rain bridge ferry eel otter willow lock barge silt "
    "tide meadow mill pump ditch frost mist rose fell turned waited drifted cleared slowly north below"
)
CLASSIC = """
<article class="post"><h1 class="headline">{title}</h1>
<p class="line">Posted by <a href="/who">{author}</a> on <span class="when">{day}</span></p>
<div class="words">{body}</div><p class="filed">Filed under {tags}</p></article>"""


def prose(seed, count):
    return " ".join(random.Random(seed).choices(WORDS.split(), k=count)).capitalize() + "."


@dataclass(frozen=True)
class Story:
    url: str
    title: str | None
    author: str
    when: datetime
    tags: tuple
    paragraphs: tuple

    @property
    def html(self):
        return "".join(f"<p>{paragraph}</p>" for paragraph in self.paragraphs)

    @property
    def text(self):
        return "\n\n".join(self.paragraphs)


def story(number, **changes):
    when = datetime.fromisoformat("2021-11-03T09:30:00+09:00") - timedelta(days=41 * number)
    made = Story(
        url=f"{HOME}notes/{'-'.join(prose(number, 4).lower().strip('.').split())}/",
        title=prose(f"title {number}", 4).strip("."),
        author=["Ada Reed", "Bo Marsh", "Cy Ford"][number % 3],
        when=when,
        tags=(f"Topic {'ABCDEFG'[number % 7]}", f"Place {'VWXYZ'[number % 5]}"),
        paragraphs=tuple(prose(f"{number} {part}", 35) for part in range(2 + number % 3)),
    )
    return replace(made, **changes)


def document(html, url=f"{HOME}notes/one/"):
    return Document(url, html.encode())


def page(theme, post, head="", body_class=""):
    values = {
        "title": post.title or "",
        "author": post.author,
        "when": post.when,
        "day": f"{post.when:%B} {post.when.day}, {post.when.year}",
        "tags": " ".join(f'<a href="/tag/{tag}/">{tag}</a>' for tag in post.tags),
        "body": post.html,
        "url": post.url,
        "chat": prose(f"chat {post.url}", 60),
    }
    return document(
        f"<html lang=en><title>{post.title or 'Note'} | Weir Notes</title>{head.format(**values)}</head>"
        f'<body class="{body_class}"><div id="mast"><a href="/">Weir Notes</a> Life on a river</div>'
        f'<div id="main">{theme.format(**values)}</div><div id="end">By the water</div>',
        post.url,
    )


def entry(post, feed="full"):
    html = {
        "full": post.html,
        "excerpt": " ".join(post.text.split()[:20]) + " […]",
        "blurb": prose(f"blurb {post.url}", 12),
    }[feed]
    return FeedEntry(
        url=post.url,
        title=post.title,
        html=html,
        published=post.when.isoformat(),
        author=post.author,
        tags=post.tags,
    )


def front_page():
    return document('<title>Weir Notes</title><div id="main"><ul><li>Latest notes</ul></div>', HOME)


def samples(theme, feed="full", posts=None, **options):
    return [(entry(post, feed), page(theme, post, **options)) for post in posts or map(story, range(8))]


def learned(theme, feed="full", posts=None, **options):
    return learn_rules(samples(theme, feed, posts, **options), front_page())


def read_older(theme, feed="full", post=None, **options):
    """Learn from the newest posts, then read one that the feed leaves out."""
    return read_post(page(theme, post or story(20), **options), learned(theme, feed, **options))
