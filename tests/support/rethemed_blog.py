"""A made-up blog that had three themes, as a web archive copied it over the years."""

from dataclasses import dataclass
from datetime import date, timedelta
from html import escape

from support.blogs import WORDS, prose, xml

HOME = "http://weir.example/"
FEED = f"{HOME}feed/"
PER_THEME, IN_FEED = 8, 4

# The last two mark the body in the same way, and the middle one puts a plea inside it.
THEMES = (
    (
        '<table id="frame"><tr><td class="left">{menu}<td class="centre"><h3 class="hed">{title}</h3>'
        '<div class="stamp">{day:%d %B %Y}</div><div class="copy">{body}</div>'
        '<div class="sig">posted by <b>{author}</b></div><div id="comments">{comments}</div></table>',
        '<div class="comment" id="c{id}"><p>{text}</p><p class="comment-author">{who}</p></div>',
    ),
    (
        '<div id="wrap"><div id="top">{menu}</div><div id="content"><div class="item">'
        '<h2 class="name">{title}</h2><small class="on">{day:%B %d, %Y}</small> '
        '<span class="byline">by {author}</span><div class="entry">{body}'
        '<div class="plea">If you liked this walk, please tell a friend about our river diary.</div></div>'
        '</div><ol class="commentlist">{comments}</ol></div></div>',
        '<li class="comment" id="comment-{id}"><cite class="fn">{who}</cite><p>{text}</p>',
    ),
    (
        '<header class="mast">{menu}</header><main><article class="story"><h1 class="headline">{title}</h1>'
        '<p class="line"><a rel="author">{author}</a> <span class="when">{day:%d %b %Y}</span></p>'
        '<div class="entry">{body}</div></article><section class="comments">{comments}</section></main>',
        '<div class="comment" id="comment-{id}"><b class="comment-author">{who}</b>'
        '<div class="comment-content"><p>{text}</p></div></div>',
    ),
)


@dataclass(frozen=True)
class Post:
    number: int
    day: date
    url: str
    title: str
    author: str
    tag: str
    paragraphs: tuple
    comments: tuple  # (author, text)

    @property
    def body(self):
        return "".join(f"<p>{paragraph}</p>" for paragraph in self.paragraphs)


POSTS = [
    Post(
        n,
        date(2008, 1, 14) + timedelta(days=100 * n),
        f"{HOME}{WORDS[n % 16]}-{WORDS[16 + n % 9]}/",
        prose(f"title {n}", 4)[:-1],
        ("Ines Marlow", "Tom Reed")[n % 2],
        f"Topic {n % 5}",
        (prose(n), prose(-n - 1)),
        tuple((("Bo Marsh", "Cy Ford")[at], prose(f"{n} {at}", 14)) for at in range(n % 3)),
    )
    for n in range(PER_THEME * len(THEMES))
]


def _framed(title, main, feed):
    link = f'<link rel="alternate" type="application/rss+xml" href="{feed}">' if feed else ""
    return f"<!doctype html><html lang=en><meta charset=utf-8><title>{title} | Weir notes</title>{link}{main}"


def page_of(post, theme, feed=FEED):
    layout, comment = THEMES[theme]
    comments = "".join(
        comment.format(id=f"{post.number}0{at}", who=who, text=text)
        for at, (who, text) in enumerate(post.comments)
    )
    values = {name: getattr(post, name) for name in ("title", "day", "author", "body")}
    menu = f'<a href="{HOME}">Weir notes</a>'
    return _framed(post.title, layout.format(menu=menu, comments=comments, **values), feed)


def front_page(posts, feed=FEED):
    items = "".join(
        f'<div class="teaser"><h2><a href="{post.url}">{post.title}</a></h2>{post.day:%d %b %Y}</div>'
        for post in reversed(posts[-IN_FEED:])
    )
    return _framed(
        "Home", f'<header class="mast"><a href="{HOME}">Weir notes</a></header><main>{items}', feed
    )


def feed_of(posts):
    items = "".join(
        f"<item><title>{post.title}</title><link>{post.url}</link><author>{post.author}</author>"
        f"<pubDate>{post.day:%a, %d %b %Y} 09:00:00 +0100</pubDate><category>{post.tag}</category>"
        f"<description>{escape(post.body)}</description></item>"
        for post in reversed(posts[-IN_FEED:])
    )
    return xml(
        f'<rss version="2.0"><channel><title>Weir notes</title><link>{HOME}</link>{items}</channel></rss>'
    )


def copy_over_the_years(archive, *, feed_at=lambda post: FEED, lacking=()):
    """The day after each post, its page is copied, with the front page and the feed at `feed_at(post)`."""
    for post in POSTS:
        day, feed, so_far = str(post.day + timedelta(days=1)), feed_at(post), POSTS[: post.number + 1]
        archive.add(HOME, day, front_page(so_far, feed))
        if post not in lacking:
            archive.add(post.url, day, page_of(post, post.number // PER_THEME, feed))
        if feed:
            archive.add(feed, day, feed_of(so_far))
