"""Which URLs name the same page. A missed merge costs a duplicate; a wrong one loses a page."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import quote_from_bytes, unquote_to_bytes

from . import fetchable, registered_domain, web_url
from .canonicalization import SiteRules, rules_for, unwrap

__all__ = ["SHARED_HOSTS", "best_spellings", "page_key", "unwrap", "without_tracking"]

# Already in normal form, with nothing to decode, resolve or unwrap.
_PLAIN = re.compile(
    r"https?://(?![^/]*(?:xn--|ampproject|bing-amp|google\.))((?:[a-z0-9-]+\.)+[a-z]+)((?:/(?!\.)[\w.~-]*)*)",
    flags=re.ASCII,
)
_NEEDS_RECODING = re.compile(r"[^\w./~=-]", flags=re.ASCII)
_PATH_SAFE = "!$&'()*+,;=:@"
_QUERY_SAFE = "!$'()*,:@/?"

_WWW = re.compile(r"^www\d?\.(?=[^.]+\.)")
_WIKI_MOBILE = re.compile(r"\.m\.(?=(?:wik[a-z]+)\.org$)")
_BLOGSPOT_COUNTRY = re.compile(r"\.blogspot\.(?:[a-z]{2}|com?\.[a-z]{2})$")
# Each subdomain of these is a different user's site, though the public suffix list does not say so.
SHARED_HOSTS = frozenset(
    {"wordpress.com", "tumblr.com", "substack.com", "medium.com", "livejournal.com", "bandcamp.com"}
)

_TRACKING = re.compile(
    r"(?:amp(?:;|%3b))*(?:(?:utm|mtm|hsa)_\w+|pk_(?:campaign|kwd|source|medium)|mc_[ce]id|_ga|_gl"
    r"|(?:fb|g|d|ms|tw|tt|y)clid|[gw]braid|gclsrc|gad_source|srsltid|igsh(?:id)?|mibextid|mkt_tok"
    r"|_hs(?:enc|mi)|__hs(?:tc|sc|fp)|oly_(?:anon|enc)_id|vero_(?:id|conv)|wt\.mc_id|xtor|ref_src"
    r"|at_(?:medium|campaign|custom\d)|ns_(?:mchannel|source|campaign|linkname|fee)|fb_action_(?:ids|types)"
    r"|guccounter|guce_referrer(?:_sig)?|__twitter_impression|phpsessid|jsessionid)"
)
_AMP_PARAMETERS = frozenset({"amp", "amp=", "amp=1", "amp=true", "outputtype=amp", "output=amp"})
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]{0,1000}$", re.IGNORECASE)
_BLOGGER_POST = re.compile(r"/\d{4}/\d\d/[^/]+\.html")
_INDEX_FILES = ("/index.html", "/index.htm")
_AMP_MARK = re.compile(r"^/amp(?=/)|/amp(?:\.html)?$|\.amp(?=(?:\.html)?$)")
# An article's last segment has three words or a long number. `/tags/amp` and `/amp/manual` are not AMP.
_ARTICLE = re.compile(r"[^/-]-[^/-]+-[^/-]|\d{5}")


def page_key(url: str) -> str:
    """One key for every spelling of a page, such as `example.org/a?id=4`. It is a name, never fetched."""
    if plain := _PLAIN.fullmatch(url):
        return _key(plain[1], plain[2], "", "")
    if (normal := web_url(unwrap(url))) is None:
        return url
    return _key(*_split(normal))


def best_spellings(urls: Sequence[str]) -> list[str]:
    """The distinct URLs by which to fetch a page, best first. `urls` has an item for each share.

    The first has no known tracking parameters, even if every share had some.
    """
    counts = Counter(filter(None, map(_fetchable_spelling, urls)))
    shared = sorted(counts, key=lambda url: (*_drawbacks(url), -counts[url], len(url), url))
    return list(dict.fromkeys([*map(without_tracking, shared[:1]), *shared]))


def without_tracking(url: str) -> str:
    """A URL in normal form, less the parameters and the fragment that its page key ignores."""
    host, path, query, fragment = _split(url)
    site = _site(host, deep=bool(path.strip("/")))[1]
    plain = _path(path, site)
    kept = [pair for pair in query.split("&") if pair and not _is_needless(_recode_pair(pair), plain, site)]
    page = _SESSION_IN_PATH.sub("", url.partition("#")[0].partition("?")[0])
    return f"{page}{'?' if kept else ''}{'&'.join(kept)}{_route(fragment, site)}"


def _fetchable_spelling(url: str) -> str | None:
    if (normal := web_url(unwrap(url))) is None:
        return None
    host, _, _, fragment = _split(normal)
    return f"{fetchable(normal)}{_route(fragment, _site(host, deep=True)[1])}"


def _drawbacks(url: str) -> tuple[bool, bool, bool, bool]:
    """Whether it is an AMP page, is on a mobile or alias host, has needless parameters, is insecure."""
    host, path, query, _ = _split(url)
    path = path.rstrip("/")
    pairs = _pairs(query)
    key_host, _, key_query = page_key(url).partition("#")[0].partition("?")
    key_host = key_host.partition("/")[0]
    other_host = _WWW.sub("", host) != key_host
    amp = (
        (other_host and host.startswith("amp."))
        or _without_amp(path) != path
        or any(pair.lower() in _AMP_PARAMETERS for pair in pairs)
    )
    return amp, other_host, len(pairs) > len(_pairs(key_query)), url.startswith("http:")


def _split(normal: str) -> tuple[str, str, str, str]:
    """Host with port, path, query and fragment."""
    rest, _, fragment = normal.partition("#")
    rest, _, query = rest.partition("?")
    _, _, authority, path = rest.split("/", 3)
    return authority.rpartition("@")[2], f"/{path}", query, fragment


def _key(host: str, path: str, query: str, fragment: str) -> str:
    host, site = _site(host, deep=bool(path.strip("/")))
    path = _path(path, site)
    pairs = [pair for pair in _pairs(query) if not _is_needless(pair, path, site)] if query else []
    if site.shorten:
        host, path, pairs = site.shorten((host, path, pairs))
    if pairs:
        # Sort by name alone, since the order of one name's values can matter.
        path += "?" + "&".join(sorted(pairs, key=lambda pair: pair.partition("=")[0]))
    return host + path + _route(fragment, site)


@lru_cache(maxsize=4096)
def _site(host: str, *, deep: bool) -> tuple[str, SiteRules]:
    name, colon, port = (host, "", "") if host.startswith("[") else host.partition(":")
    name = _WWW.sub("", name.removesuffix("."))
    label, _, parent = name.partition(".")
    # The front page of `mobile.` or `amp.` is often about phones or amplifiers.
    if (label == "m" or (deep and label in ("mobile", "amp"))) and _is_own_subdomain(name, parent):
        name = parent
    name = _BLOGSPOT_COUNTRY.sub(".blogspot.com", _WIKI_MOBILE.sub(".", name))
    site = rules_for(name)
    return (site.host or name) + colon + port, site


def _is_own_subdomain(name: str, parent: str) -> bool:
    return "." in parent and parent not in SHARED_HOSTS and registered_domain(name) != name


def _path(path: str, site: SiteRules) -> str:
    if _NEEDS_RECODING.search(path):
        segments = _SESSION_IN_PATH.sub("", path).split("/")
        path = "/".join(_recode(segment, _PATH_SAFE) for segment in segments)
    path = path.rstrip("/")
    if site.literal_paths:
        return path
    if path.endswith(_INDEX_FILES):
        path = path.rpartition("/")[0].rstrip("/")
    return _without_amp(path) if "amp" in path else path


def _without_amp(path: str) -> str:
    plain = _AMP_MARK.sub("", path, count=1)
    return plain if _ARTICLE.search(plain.rpartition("/")[2]) else path


def _pairs(query: str) -> list[str]:
    return [_recode_pair(pair) for pair in query.split("&") if pair]


def _recode_pair(pair: str) -> str:
    if not _NEEDS_RECODING.search(pair):
        return pair
    # Some servers separate parameters by semicolons, so those stay as they were spelled, as does `=`.
    parts = re.split(r"([=;])", pair.replace("+", "%20"))
    return "".join(part if part in ("=", ";") else _recode(part, _QUERY_SAFE) for part in parts)


def _recode(text: str, safe: str) -> str:
    return quote_from_bytes(unquote_to_bytes(text), safe)


def _is_needless(pair: str, path: str, site: SiteRules) -> bool:
    pair = pair.lower()
    name, _, value = pair.partition("=")
    if ";" in value and "=" in value:
        return False
    return (
        name in site.tracking
        or pair in _AMP_PARAMETERS
        or _TRACKING.fullmatch(name) is not None
        or (pair in ("m=0", "m=1") and _BLOGGER_POST.fullmatch(path) is not None)
    )


def _route(fragment: str, site: SiteRules) -> str:
    """The fragment with its `#` if it chooses the page, or nothing if it only chooses a place on it."""
    fragment = fragment.partition(":~:")[0]
    if not fragment.strip("!/"):
        return ""
    is_route = fragment[0] in "!/" or (site.fragment_route and site.fragment_route.match(fragment))
    return f"#{fragment}" if is_route else ""
