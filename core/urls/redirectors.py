"""URLs that only lead to another URL: outbound redirectors and AMP caches."""

import re
from urllib.parse import unquote

from . import web_url

GOOGLE = r"google\.(?:com|[a-z]{2}|com?\.[a-z]{2})"

# Host and path, then the parameters that may hold the target. Archives, search caches and
# translators are absent on purpose: their copy is not the original.
_REDIRECTORS = {
    rf"{GOOGLE}/url": ("url", "q"),
    r"(?:(?:l|lm|m)\.)?(?:facebook|messenger)\.com/l\.php": ("u",),
    r"l\.(?:instagram\.com|threads\.(?:net|com))/": ("u",),
    r"(?:m\.)?youtube\.com/redirect": ("q",),
    r"out\.reddit\.com/.*": ("url",),
    r"go\.bsky\.app/redirect": ("u",),
    r"t\.umblr\.com/redirect": ("z",),
    r"medium\.com/r/?": ("url",),
    r"linkedin\.com/(?:redir/redirect|safety/go)/?": ("url",),
    r"(?:m\.|away\.)?vk\.com/away\.php": ("to",),
    r"steamcommunity\.com/linkfilter/?": ("url", "u"),
    r"slack-redir\.net/link": ("url",),
    r"duckduckgo\.com/l/": ("uddg",),
    r"[a-z0-9]+\.safelinks\.protection\.outlook\.com/": ("url",),
    r"go\.(?:skimresources|redirectingat)\.com/": ("url",),
    r"link\.zhihu\.com/": ("target",),
}
_START = r"https?://(?:www\.)?"
_REDIRECTOR = re.compile(rf"{_START}(?:{'|'.join(f'({where})' for where in _REDIRECTORS)})\?")
_TARGET_PARAMETERS = list(_REDIRECTORS.values())
_REFERRER_HIDER = re.compile(rf"{_START}(?:href\.li|anonym\.to)/\?(https?://.+)")
_AMP_CACHE = re.compile(
    rf"{_START}(?:(?:[a-z0-9-]+\.)?(?:cdn\.ampproject\.org|bing-amp\.com)/[cvi]|{GOOGLE}/amp)"
    r"/(?P<secure>s/)?(?P<target>[^/?#.]+\.[^/?#]+[^#]*)(?P<fragment>#.*)?"
)
_AMP_VIEWER_PARAMETERS = frozenset({"amp_js_v", "amp_gsa", "amp_r", "usqp", "_gsa"})
_MOST_LAYERS = 8


def unwrap(url: str) -> str:
    """The target inside a known redirector or AMP cache, or else `url` as it was given."""
    current = web_url(url)
    for _ in range(_MOST_LAYERS):
        if not (current := current and _target(current)):
            break
        url = current
    return url


def _target(url: str) -> str | None:
    if match := _REDIRECTOR.match(url):
        return _parameter_target(url, _TARGET_PARAMETERS[(match.lastindex or 1) - 1])
    if match := _REFERRER_HIDER.match(url):
        return web_url(match[1])
    if match := _AMP_CACHE.match(url):
        return _cached_page(match["target"], secure=bool(match["secure"]))
    return None


def _parameter_target(url: str, names: tuple[str, ...]) -> str | None:
    query = url.partition("#")[0].partition("?")[2]
    values = {name: value for name, _, value in (pair.partition("=") for pair in query.split("&"))}
    targets = (web_url(unquote(values[name])) for name in names if name in values)
    return next(filter(None, targets), None)


def _cached_page(target: str, *, secure: bool) -> str | None:
    # Google's viewer escapes the page's own query into its path.
    if "?" not in target and "%3f" in target.lower():
        target = unquote(target)
    page, _, query = target.partition("?")
    kept = "&".join(p for p in query.split("&") if p.partition("=")[0] not in _AMP_VIEWER_PARAMETERS)
    return web_url(f"{'https' if secure else 'http'}://{page}{'?' if kept else ''}{kept}")
