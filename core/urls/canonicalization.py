"""Canonicalization for particular sites: host aliases, tracking parameters, short URLs and redirectors."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote

from . import web_url

# Host, path and `name=value` pairs.
UrlParts = tuple[str, str, list[str]]


@dataclass(frozen=True, slots=True)
class SiteRules:
    host: str | None = None  # the one name for all of the site's hosts
    tracking: frozenset[str] = frozenset()
    shorten: Callable[[UrlParts], UrlParts] | None = None
    literal_paths: bool = False  # paths name files or other pages, so `index.html` and `/amp` mean something
    fragment_route: re.Pattern[str] | None = None


_VIDEO_ID = r"(?!videoseries|live_stream)[\w-]{11}"
_VIDEO_PATH = re.compile(rf"/(?:embed|shorts|live|v|e|watch)/({_VIDEO_ID})(?:&.*)?")
_SHORT_VIDEO_PATH = re.compile(rf"/({_VIDEO_ID})(?:&.*)?")
_VIDEO_PARAMETER = re.compile(rf"v=({_VIDEO_ID})(?:\?.*)?")
_TWEET = re.compile(r"/(?:i/web|\w+)/status(?:es)?/(\d+)(/.*)?")
_REDDIT_THREAD = re.compile(r"(?:/(?:r|u|user)/[^/]+)?/comments/([a-z0-9]+)(?:/[^/]*(/[a-z0-9]+)?)?")
_REDDIT_COMMUNITY = re.compile(r"/r/[^/]+")
_AMAZON_PRODUCT = re.compile(r"(?:/[^/]+)?/(?:dp|gp/product|gp/aw/d)/([A-Z0-9]{10})(?:/ref=[^/]*)?")


def _youtube(url: UrlParts) -> UrlParts:
    host, path, pairs = url
    if path == "/watch":
        match = next(filter(None, map(_VIDEO_PARAMETER.fullmatch, pairs)), None)
    else:
        match = (_SHORT_VIDEO_PATH if host == "youtu.be" else _VIDEO_PATH).fullmatch(path)
    return ("youtube.com", "/watch", [f"v={match[1]}"]) if match else url


def _twitter(url: UrlParts) -> UrlParts:
    host, path, pairs = url
    if match := _TWEET.fullmatch(path):
        return host, f"/i/status/{match[1]}{match[2] or ''}", []
    return host, path.lower() if path.count("/") == 1 else path, pairs


def _reddit(url: UrlParts) -> UrlParts:
    host, path, pairs = url
    if host == "redd.it":
        return ("reddit.com", f"/comments{path}", pairs) if path[1:].isalnum() else url
    if match := _REDDIT_THREAD.fullmatch(path):
        return host, f"/comments/{match[1]}{f'/comment{match[2]}' if match[2] else ''}", pairs
    if match := _REDDIT_COMMUNITY.match(path):
        return host, match[0].lower() + path[match.end() :], pairs
    return url


def _amazon(url: UrlParts) -> UrlParts:
    host, path, pairs = url
    match = _AMAZON_PRODUCT.fullmatch(path)
    return (host, f"/dp/{match[1]}", pairs) if match else url


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GOOGLE = r"google\.(?:com|[a-z]{2}|com?\.[a-z]{2})"
_SUBDOMAINS = r"(?:[^.]+\.)*"
_YOUTUBE_TRACKING = _names("si feature app pp ab_channel")
_REDDIT_TRACKING = _names("ref ref_source share_id st sh rdt")
_LITERAL_PATHS = SiteRules(literal_paths=True)
_SITES = {
    r"youtube(?:-nocookie)?\.com": SiteRules("youtube.com", _YOUTUBE_TRACKING, _youtube),
    r"youtu\.be": SiteRules(None, _YOUTUBE_TRACKING, _youtube),
    r"(?:mobile\.)?(?:twitter|x)\.com": SiteRules("twitter.com", _names("s t ref_src ref_url"), _twitter),
    r"(?:(?:old|new|np|amp|i|sh)\.)?reddit\.com": SiteRules("reddit.com", _REDDIT_TRACKING, _reddit),
    r"redd\.it": SiteRules(None, _REDDIT_TRACKING, _reddit),
    r"(?:(?:mbasic|touch|web)\.)?facebook\.com": SiteRules(
        "facebook.com", _names("ref fref hc_ref __tn__ __xts__ _rdr _rdc sfnsn")
    ),
    r"amazon\.(?:com|[a-z]{2}|com?\.[a-z]{2})": SiteRules(None, _names("ref ref_ tag qid sr"), _amazon),
    _GOOGLE: SiteRules(tracking=_names("ved ei gws_rd sxsrf"), fragment_route=re.compile(r"^(?:.*&)?q=")),
    r"mega(?:\.co)?\.nz": SiteRules(fragment_route=re.compile(".")),
    r"tiktok\.com": SiteRules(tracking=_names("_r _t is_from_webapp sender_device")),
    r"open\.spotify\.com": SiteRules(tracking=_names("si")),
    r"linkedin\.com": SiteRules(tracking=_names("trk trackingid lipi rcm")),
    rf"{_SUBDOMAINS}medium\.com": SiteRules(tracking=_names("source")),
    rf"{_SUBDOMAINS}substack\.com": SiteRules(tracking=_names("r s triedredirect")),
    rf"{_SUBDOMAINS}blogspot\.com": SiteRules(tracking=_names("m spref")),
    rf"{_SUBDOMAINS}nytimes\.com": SiteRules(tracking=_names("_r smid smtyp hp ref partner emc referer")),
    rf"{_SUBDOMAINS}washingtonpost\.com": SiteRules(tracking=_names("tid hpid itid noredirect wpisrc")),
    rf"{_SUBDOMAINS}theguardian\.com": SiteRules(tracking=_names("cmp")),
    rf"{_SUBDOMAINS}bbc\.(?:com|co\.uk)": SiteRules(tracking=_names("ocid")),
    rf"{_SUBDOMAINS}cnn\.com": SiteRules(tracking=_names("sr hpt iid")),
    rf"{_SUBDOMAINS}wsj\.com": SiteRules(tracking=_names("mod")),
    rf"{_SUBDOMAINS}reuters\.com": SiteRules(tracking=_names("feedtype feedname")),
    rf"{_SUBDOMAINS}imdb\.com": SiteRules(tracking=_names("ref_")),
    rf"{_SUBDOMAINS}wikipedia\.org": SiteRules(tracking=_names("wprov"), literal_paths=True),
    r"(?:github|gitlab|raw\.githubusercontent)\.com|(?:codeberg|bitbucket)\.org": _LITERAL_PATHS,
    r"(?:web\.)?archive\.org|archive\.(?:is|ph|today)|wayback\.archive-it\.org": _LITERAL_PATHS,
}
_ANY_SITE = re.compile("|".join(f"({hosts})" for hosts in _SITES))
_RULES = list(_SITES.values())
_ORDINARY = SiteRules()


def rules_for(host: str) -> SiteRules:
    match = _ANY_SITE.fullmatch(host)
    return _RULES[(match.lastindex or 1) - 1] if match else _ORDINARY


# Host and path, then the parameters that may hold the target. Archives, search caches and
# translators are absent on purpose: their copy is not the original.
_REDIRECTORS = {
    rf"{_GOOGLE}/url": ("url", "q"),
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
    rf"{_START}(?:(?:[a-z0-9-]+\.)?(?:cdn\.ampproject\.org|bing-amp\.com)/[cvi]|{_GOOGLE}/amp)"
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
