"""The blogs of a collection as HTML: their posts, searching those, and the clusters of their tags."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import orjson
from markupsafe import Markup, escape

from ...core.folder import Folder
from ...core.wording import counted, printable
from ...store.curation import blog_browsing
from ...store.database import Row
from ..markup import render, shortened

POSTS_PER_PAGE = 20
_SOURCES = {
    "feed": "the blog's feed",
    "hand": "a rule written by hand",
    "taught": "a rule that you taught",
    "rule": "this blog's extraction rule",
    "microformats": "microformats in the page",
    "microdata": "microdata in the page",
    "json-ld": "JSON-LD in the page",
    "opengraph": "OpenGraph in the page",
    "meta": "a meta element",
    "page-title": "the page's title",
    "url": "the URL",
    "html": "common HTML conventions",
    "usual": "the blog's usual author",
    "trafilatura": "a guess from the layout (trafilatura)",
}

MOST_TAGS = 60
_MOST_TIES = 150
_RADIUS = 230
_TERM = re.compile(r'(tag:)?(?:"([^"]*)"?|([^\s"]+))', re.IGNORECASE)
_QUOTES = str.maketrans(dict.fromkeys("“”„«»「」", '"'))
_ACCENTS = "[\u0300-\u036f]*"
_APOSTROPHES = "'’"
_LAST_ACCENTED_LETTER = 0x1FFF
_LONGEST_SEARCH = 300
_BEFORE, _SNIPPET = 60, 220


def blog_choices(folder: Folder) -> dict[str, str]:
    """Plain-text labels, each with its blog."""
    return {
        f"{shortened(row['title'], 40)} {row['blog']} ({counted(row['posts'], 'post')})".strip(): row["blog"]
        for row in blog_browsing.shown_blogs(folder)
    }


def posts_panel(folder: Folder, blog: str | None = None, search: str = "", page: int = 1) -> Markup:
    asked = parse_search(search)
    posts = blog_browsing.found_posts(folder, blog, asked.patterns, asked.tags, max(1, page), POSTS_PER_PAGE)
    for post in posts:
        passages = [post["text"] or "", *(comment["text"] for comment in post["comments"])]
        post["snippet"] = snippet(passages, asked.patterns)
        post["fields"] = list(_fields(post))
        post["thread"] = list(_with_depths(post["comments"]))
    return render("posts.html", posts=posts, search=search.strip(), patterns=asked.patterns, marked=marked)


def page_count(folder: Folder, blog: str | None = None, search: str = "") -> int:
    asked = parse_search(search)
    first = blog_browsing.found_posts(folder, blog, asked.patterns, asked.tags, 1, POSTS_PER_PAGE)
    return first[0]["pages"] if first else 1


def tag_graph(folder: Folder, blog: str | None = None) -> Markup:
    graph = cluster_tags(blog_browsing.tags_of_posts(folder, blog))
    # A harvest may have changed the posts between the two queries.
    names = {tag.key: tag.key for cluster in graph.clusters for tag in cluster}
    return render("tag_graph.html", graph=graph, names=names | blog_browsing.tag_names(folder, blog))


def _fields(post: Row) -> Iterator[Row]:
    disagreements = orjson.loads(post["disagreements"] or "{}")
    for field, name, value in (
        ("title", "Title", post["title"]),
        ("published", "Date", post["published"]),
        ("author", "Author", post["author"]),
        ("tags", "Tags", ", ".join(post["tags"])),
        ("body", "Text", counted(len(post["text"] or ""), "character")),
    ):
        source = post["sources"].get(field)
        others = [(_SOURCES.get(other, other), said) for other, said in disagreements.get(field, {}).items()]
        yield {"name": name, "value": value, "source": _SOURCES.get(source, source), "others": others}
    for name, value in orjson.loads(post["custom_fields"] or "{}").items():
        text = value if value is None or isinstance(value, str) else orjson.dumps(value).decode()
        yield {"name": name, "value": shortened(text, 300), "source": "a custom field's rule", "others": []}


def _with_depths(comments: Sequence[Row]) -> Iterator[tuple[int, Row]]:
    """Each comment below the one that it replies to. With no earlier parent, it starts a thread."""
    paths: dict[str, tuple[int, ...]] = {}
    for place, comment in enumerate(comments):
        paths[comment["id"]] = (*paths.get(comment["parent"], ()), place)
    return ((len(path) - 1, comments[path[-1]]) for path in sorted(paths.values()))


@dataclass(frozen=True, slots=True)
class Tag:
    key: str
    posts: int
    cluster: int
    degrees: float  # clockwise from three o'clock

    @property
    def x(self) -> float:
        return round(_RADIUS * math.cos(math.radians(self.degrees)), 1)

    @property
    def y(self) -> float:
        return round(_RADIUS * math.sin(math.radians(self.degrees)), 1)


@dataclass(frozen=True, slots=True)
class TagGraph:
    clusters: list[list[Tag]]  # the largest first, each with its commonest tag first
    ties: list[tuple[Tag, Tag, int]]  # the strongest, with the number of posts that have both


def cluster_tags(posts: Iterable[Sequence[str]]) -> TagGraph:
    """Cluster the commonest tags that share a post with another. Each post is given as its tags."""
    import networkx  # slow to import, and needed only here

    tagged = [set(tags) for tags in posts]
    counts = Counter(tag for tags in tagged for tag in tags)

    def commonest(tags: Iterable[str]) -> list[str]:
        return sorted(tags, key=lambda tag: (-counts[tag], tag))

    shown = set(commonest({tag for tags in tagged if len(tags) > 1 for tag in tags})[:MOST_TAGS])
    pairs = Counter(pair for tags in tagged for pair in combinations(sorted(tags & shown), 2))
    # Weigh pairs by cosine, or a tag that is on every post would pull all the others into one cluster.
    strength = {(a, b): n / math.sqrt(counts[a] * counts[b]) for (a, b), n in sorted(pairs.items())}
    graph = networkx.Graph()
    graph.add_weighted_edges_from((a, b, weight) for (a, b), weight in strength.items())
    found = networkx.community.greedy_modularity_communities(graph, weight="weight") if pairs else []
    groups = sorted(map(commonest, found), key=lambda group: (-sum(counts[tag] for tag in group), group))

    ring = [(cluster, key) for cluster, group in enumerate(groups) for key in (*group, None)]  # with gaps
    tags = {
        key: Tag(key, counts[key], cluster, round(360 * (at + 1) / len(ring) - 90, 1))
        for at, (cluster, key) in enumerate(ring)
        if key is not None
    }
    strongest = sorted(strength, key=lambda pair: -strength[pair])[:_MOST_TIES]
    return TagGraph(
        [[tags[key] for key in group] for group in groups],
        [(tags[a], tags[b], pairs[a, b]) for a, b in strongest],
    )


@dataclass(frozen=True, slots=True)
class Search:
    patterns: list[str]
    tags: list[str]


def parse_search(text: str) -> Search:
    """Words, "phrases" and tag:name. A post must have them all."""
    text = unicodedata.normalize("NFC", printable(text)[:_LONGEST_SEARCH]).translate(_QUOTES)
    terms = dict.fromkeys((tag, (phrase or word).strip()) for tag, phrase, word in _TERM.findall(text))
    return Search(
        patterns=[_pattern(term) for tag, term in terms if term and not tag],
        tags=[term for tag, term in terms if term and tag],
    )


def _pattern(term: str) -> str:
    return "[\\s\u00a0\u3000]+".join("".join(map(_letter, word)) for word in term.split())


def _letter(letter: str) -> str:
    """A plain letter finds its accented forms too; an accented one finds only itself."""
    if letter in _APOSTROPHES:
        return f"[{_APOSTROPHES}]"
    if accented := _accented_forms().get(letter.lower()):
        return f"[{letter}{accented}]{_ACCENTS}"
    decomposed = unicodedata.normalize("NFD", letter)
    return re.escape(letter) if decomposed == letter else f"(?:{letter}|{re.escape(decomposed)})"


@cache
def _accented_forms() -> dict[str, str]:
    forms: defaultdict[str, str] = defaultdict(str)
    for letter in map(chr, range(_LAST_ACCENTED_LETTER + 1)):
        base, *marks = unicodedata.normalize("NFD", letter)
        if marks and base.isalpha() and re.fullmatch(_ACCENTS, "".join(marks)):
            forms[base.lower()] += letter
    return dict(forms)


def marked(text: str, patterns: Sequence[str]) -> Markup:
    text = printable(text)
    if not patterns:
        return escape(text)
    parts = re.split(f"({'|'.join(patterns)})", text, flags=re.IGNORECASE)
    return Markup("").join(
        Markup("<mark>{}</mark>").format(part) if at % 2 else part for at, part in enumerate(parts)
    )


def snippet(passages: Sequence[str], patterns: Sequence[str]) -> Markup:
    """The words around the first match, or else the opening of the first passage."""
    lines = [" ".join(passage.split()) for passage in passages]
    matches = (re.search("|".join(patterns), line, re.IGNORECASE) for line in lines)
    match = next(filter(None, matches), None)
    line, at = (match.string, match.start()) if match else (lines[0], 0)
    start = max(0, at - _BEFORE)
    if start and (space := line.find(" ", start, at)) >= 0:
        start = space + 1
    return marked("…" * (start > 0) + shortened(line[start:], _SNIPPET), patterns)
