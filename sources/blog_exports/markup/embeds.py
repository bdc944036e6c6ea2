"""Shortcodes that stand for a listing, a player or another site's frame."""

# ruff: noqa: SIM905

import re
from html import escape

from .lines import decoded
from .shortcodes import Handler, Shortcode
from .tags import tags

_NOT_PROSE = frozenset(["a", "pre", "code", "script", "style", "textarea"])
_LISTINGS = frozenset(["code", "sourcecode", "source", "cc", "crayon"])
_LANGUAGES = frozenset(
    "as3 bash c clojure cpp csharp css delphi diff erlang fsharp go groovy haskell html java javascript js "
    "matlab objc perl php plain powershell py python ruby scala shell sql swift text vb xml yaml".split()
)
_BY_ID = {
    "youtube": "https://www.youtube.com/watch?v=",
    "vimeo": "https://vimeo.com/",
    "dailymotion": "https://www.dailymotion.com/video/",
    "wpvideo": "https://videopress.com/v/",
    "videopress": "https://videopress.com/v/",
    "gist": "https://gist.github.com/",
    "tweet": "https://twitter.com/i/status/",
}
_BY_URL = frozenset(
    "embed facebook flickr googlemaps googlevideo iframe instagram soundcloud spotify twitch".split()
)
_ID = re.compile(r"(?=\D*+\d|.{8,11}$)[\w/-]{4,80}", re.ASCII)
_URL = re.compile(r"""https?://[^\s"'<>|,\]]++""")
_WHOLE_URL = re.compile(r"""https?://[^\s"'<>\]]++""")
_LONE_URL = re.compile(r"^([ \t]*+(?:<p>)?)(https?://[^\s<>\"\[\]]++)(?=(?:</p>)?[ \t]*+$)", re.MULTILINE)


def handler_of(name: str) -> Handler | None:
    if name in _LISTINGS or name in _LANGUAGES:
        return Handler(_listing, holds_others=True)
    if name in ("audio", "video"):
        return Handler(_player)
    return Handler(_frame) if name in _BY_ID or name in _BY_URL else None


def with_lone_urls_linked(markup: str) -> str:
    """WordPress shows a URL on a line of its own as a frame, if it knows the site. A link is always true."""
    if not _LONE_URL.search(markup):
        return markup
    html, position = [], 0
    for tag in tags(markup, _NOT_PROSE):
        if tag.name in _NOT_PROSE or "\n" in markup[tag.start : tag.end]:
            html += [_linked(markup, position, tag.start), markup[tag.start : tag.end]]
            position = tag.end
    return "".join([*html, _linked(markup, position, len(markup))])


def _linked(markup: str, start: int, end: int) -> str:
    return _LONE_URL.sub(r'\1<a href="\2">\2</a>', markup[start:end])


def _listing(code: Shortcode) -> str | None:
    if code.inside is None:
        return None
    named = code.attributes()
    language = code.name if code.name in _LANGUAGES else named.get("language") or named.get("lang")
    # The highlighter stores its code escaped, but its early versions did not.
    text = code.inside if "<" in code.inside else decoded(code.inside)
    attribute = f' class="language-{escape(language)}"' if language else ""
    return f"<pre><code{attribute}>{escape(text.strip(chr(10)), quote=False)}</code></pre>"


def _player(code: Shortcode) -> str | None:
    named = code.attributes()
    poster = f' poster="{escape(decoded(named.pop("poster")))}"' if "poster" in named else ""
    urls = _URL.findall(" ".join(named.values())) or [
        named[key] for key in ("src", "mp3", "mp4") if key in named
    ]
    sources = "".join(f'<source src="{escape(decoded(url))}">' for url in urls)
    return f"<{code.name} controls{poster}>{sources}</{code.name}>{code.inside or ''}" if urls else None


def _frame(code: Shortcode) -> str | None:
    inside = (code.inside or "").strip()
    if _WHOLE_URL.fullmatch(inside) or (code.name in _BY_ID and _ID.fullmatch(inside)):
        target, inside = inside, ""
    elif url := _WHOLE_URL.search(code.written):
        target = url[0]
    else:
        named = code.attributes()
        target = named.get("id") or named.get("0", "")
        if not (code.name in _BY_ID and _ID.fullmatch(target)):
            return None
    url = escape(decoded(target if "://" in target else _BY_ID[code.name] + target))
    return f'<a href="{url}">{url}</a>{inside}'
