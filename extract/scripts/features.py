"""The scripts that a page runs, and the features of its markup that they may act on."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import unescape

from ...core.urls.trackers import is_tracker
from ..html.document import Document
from ..requisites.pages import requisites

_SCRIPT_TYPES = re.compile(r"|module|importmap|.{0,60}(?:java|ecma|j)script.{0,20}|text/(?:babel|jsx)")
_RUNNING = "script, iframe, frame, object, embed"
_NAMES = re.compile(rb"""\s(?:class|id)=(?:"([^"]{0,2000})"|'([^']{0,2000})'|([^\s>]{1,200}))""")
_TAG = re.compile(rb"<([a-zA-Z][\w-]{0,60})")
# A value that is empty, 0 or false often switches a script off, so it is a feature of its own.
_DATA_ATTRIBUTE = re.compile(
    rb"""\s(data-[\w-]{1,60})(=(?:"(?:0|false|no|\[\])?"|'(?:0|false|no|\[\])?'|(?:0|false)[\s>]))?"""
)
_UNSET_KEY = re.compile(
    r"""(?<=\w)(["']?\s{0,9}[:=])\s{0,9}(?:(?:0|false|null)(?![\w.])|"0?"|'0?'|\[\]|\{\})"""
)
_FILE_IN_DATA = re.compile(
    rb"""\s(data-[\w-]{1,60})=["']([^"'<>]{1,300}?\.(?:jpe?g|png|gif|webp|avif|svg|json))["']"""
)
_NAME_IN_SCRIPT = re.compile(rb"[A-Za-z_][\w-]*+")
# Formulas and emoji are plain text, for which scripts load fonts and pictures.
_TEX = re.compile(rb"\\(?:[a-zA-Z]{2,20}|[(\[])|\$\$")
_EMOJI = re.compile(rb"\xf0\x9f..|&#x1[fF]...", re.DOTALL)
_TOKEN = re.compile(
    r""""((?>(?:[^"\\\n]|\\.)*))("\s*+:|"?)"""  # a string, which is a key if a colon follows
    r"""|'((?>(?:[^'\\\n]|\\.)*))('\s*+:|'?)"""
    r"|([A-Za-z_$][\w$]*+)"
)
_EXTENSION = re.compile(r"\.([a-z][a-z0-9]{1,4})$")
_DECLARED = re.compile(r"\b(?:var|let|const)\s{1,9}([\w$]++)")
_NUMBER = re.compile(rb"(?<=[-_])\d+")
_FORMULAS = re.compile(rb"katex|mathjax|latex|temml", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Scripts:
    files: frozenset[str]  # URLs without their queries
    inline: tuple[str, ...]
    frames: frozenset[str]  # a frame may run scripts of its own


def runs_scripts(page: Document) -> bool:
    return any(_running(page)) or page.tree.css_first("[onload], [onerror]") is not None


def scripts_of(page: Document) -> Scripts:
    found: dict[str, list[str]] = {"file": [], "inline": [], "frame": []}
    for kind, script in _running(page):
        found[kind].append(script)
    return Scripts(frozenset(found["file"]), tuple(found["inline"]), frozenset(found["frame"]))


def _running(page: Document) -> Iterator[tuple[str, str]]:
    """The kind of each script or frame, and its URL or code. Trackers are left out."""
    for node in page.tree.css(_RUNNING):
        attributes = node.attributes
        source = attributes.get("src") or attributes.get("data-src") or attributes.get("data")
        url = page.resolve(source) if source else None
        if url and is_tracker(url):
            continue
        if node.tag != "script":
            if url or attributes.get("srcdoc"):
                yield "frame", (url or page.url).partition("?")[0]
        elif _SCRIPT_TYPES.fullmatch((attributes.get("type") or "").strip().lower()):
            if url:
                yield "file", url.partition("?")[0]
            elif code := node.text().strip():
                yield "inline", code


def features_of(page: Document, scripts: Scripts) -> tuple[set[str], set[bytes]]:
    """What may make scripts treat this page unlike another.

    The second set has its tags, classes, ids, `data-` attributes, formulas and emoji. These count only if a
    script may act on them: see `Vocabulary`.
    """
    source = page.source
    features = {f"frame {url}" for url in scripts.frames}
    features.update(*map(_shape, scripts.inline))
    data = page.tree.css("script[type*=json]:not([type*=ld])")
    features.update(*(_shape(node.text()) for node in data))
    features.update(_unparsed_files(page))
    written = (name for groups in set(_NAMES.findall(source)) for name in b"".join(groups).split())
    names = {_NUMBER.sub(b"0", name) for name in written}
    names.update(name + b"=0" * bool(unset) for name, unset in set(_DATA_ATTRIBUTE.findall(source)))
    return features, names.union(_TAG.findall(source), _TEX.findall(source), _EMOJI.findall(source))


def _unparsed_files(page: Document) -> Iterator[str]:
    """The attributes that name a file which only a script would fetch."""
    if named := set(_FILE_IN_DATA.findall(page.source)):
        needs = set(requisites(page))
        yield from (
            f"file in {name.decode()}"
            for name, url in named
            if page.resolve(unescape(url.decode())) not in needs
        )


@lru_cache(maxsize=512)  # a theme puts the same scripts in every page
def _shape(code: str) -> frozenset[str]:
    """A script's identifiers and keys, and the types of file that it names. Its values vary."""
    shape, own = set(), set(_DECLARED.findall(code))  # some themes make up their variables' names
    for double, after_double, single, after_single, identifier in set(
        _TOKEN.findall(_UNSET_KEY.sub(r"_unset\1 ", code))
    ):
        key = double or single if (after_double + after_single).endswith(":") else ""
        if name := identifier or key:
            if name.removesuffix("_unset") not in own and "/" not in name:
                shape.add(f"script {_DIGITS.sub('0', name)}")
        elif extension := _EXTENSION.search((double or single)[-6:]):
            shape.add(f"file {extension[1]}")
    return frozenset(shape)


class Vocabulary:
    """The names that occur in a template's scripts. A script cannot select a class that it does not name."""

    def __init__(self) -> None:
        self._names = b" "  # one string, since a set takes ten times the memory, for each of many blogs
        self._verdicts: dict[bytes, bool] = {}

    def add(self, scripts: Iterable[bytes]) -> None:
        if names := {
            _NUMBER.sub(b"0", name) for code in scripts for name in set(_NAME_IN_SCRIPT.findall(code))
        }:
            self._names = b" %s " % b" ".join(names.union(self._names.split()))
            self._verdicts.clear()

    def known(self, names: Iterable[bytes]) -> set[bytes]:
        return {name for name in names if self._has(name)}

    def _has(self, name: bytes) -> bool:
        if (verdict := self._verdicts.get(name)) is None:
            verdict = self._verdicts[name] = self._may_act_on(name)
        return verdict

    def _may_act_on(self, name: bytes) -> bool:
        if _TEX.match(name):
            return _FORMULAS.search(self._names) is not None
        if _EMOJI.match(name):
            return b"emoji" in self._names.lower()
        stem, dash, rest = (name := name.removesuffix(b"=0")).partition(b"-")
        # A script may select by a prefix, as in [class^="language-"]. Nothing selects "post-123" so.
        forms = [name, stem + dash] if dash and not rest[-1:].isdigit() else [name]
        if stem == b"data":  # as in `dataset.fullSize` and `.data("full-size")`
            first, *others = rest.split(b"-")
            forms += [rest, first + b"".join(other.title() for other in others)]
        return any(b" %s " % form in self._names for form in forms)
