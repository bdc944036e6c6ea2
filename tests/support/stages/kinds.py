"""Further sections for a made-up blog: kinds of post, and dated pages that are no posts."""

from dataclasses import dataclass
from datetime import date, timedelta
from html import escape

from support.blogs import prose

NOTE = (
    '<div class="note"><h3>{title}</h3><time datetime="{day}">{day}</time>'
    '<div class="said"><p>{text}</p></div></div>'
)
UNTITLED = '<div class="status"><div class="said"><p>{text}</p></div><small>{day:%d %B %Y}</small></div>'
LOOSE = '<div>{text}<br><small><a href="/{day:%Y/%m/%d}/">{day:%d %B %Y}</a></small></div>'
PHOTO = (
    '<div class="snap"><h1>{title}</h1><figure><img src="/pictures/{name}.jpg">'
    '<figcaption>{text}</figcaption></figure><p class="taken">{day:%B %d, %Y}</p></div>'
)
LINK = (
    '<div class="link"><h2><a href="http://elsewhere.example/{name}">{title}</a></h2>'
    '<div class="remark"><blockquote>{text}</blockquote></div><span class="on">{day}</span></div>'
)
DATED_ITEM = '<li><time>{day}</time> <a href="{url}">{title}</a></li>'
PLAIN_ITEM = '<li><a href="{url}">{title}</a></li>'


@dataclass
class Item:
    url: str
    name: str
    title: str
    text: str
    day: date


class Section:
    """`path` is a format for an item's URL within the blog. The front page links to `index`."""

    def __init__(self, blog, index, path, template=NOTE, item=DATED_ITEM, count=4, words=25):
        self.blog, self.index, self.path, self.template, self.item = (
            blog,
            blog.home + index,
            path,
            template,
            item,
        )
        self.words, self.head, self.items = words, "", []
        blog.sidebar += f'<a href="{self.index}">More</a>'
        for _ in range(count):
            self.write()
        self.publish()

    def write(self):
        number = len(self.items)
        name, day = f"item-{'abcdefghijklmnop'[number]}", date(2019, 3, 13) + timedelta(days=5 * number)
        url = self.blog.home + self.path.format(name=name, day=day, number=number + 70)
        seed = f"{self.path} {number}"
        self.items.insert(0, Item(url, name, prose(seed + "t", 3)[:-1], prose(seed, self.words), day))

    def publish(self):
        blog = self.blog
        blog.publish()
        for item in self.items:
            title = item.title if "{title}" in self.template else "Note"
            blog.web.pages[item.url] = blog.frame(title, self.template.format(**vars(item)))
        listed = "".join(self.item.format(**vars(item)) for item in self.items)
        blog.web.pages[self.index] = blog.frame("More", f"<ul>{listed}</ul>").replace(
            "<header>", f"{self.head}<header>"
        )

    def feed(self, count=None):
        items = [
            f"<item><title>{item.title}</title><link>{item.url}</link>"
            f"<pubDate>{item.day:%a, %d %b %Y} 12:00:00 +0000</pubDate>"
            f"<description>{escape(item.text)}</description></item>"
            for item in self.items[:count]
        ]
        return self.blog.feed([], items=items)


def feed_link(url):
    return f'<link rel="alternate" type="application/rss+xml" href="{url}">'
