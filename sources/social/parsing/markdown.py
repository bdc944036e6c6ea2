"""Markdown as HTML, with Reddit's rules for links, superscript and spoilers. Lemmy's is close enough."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_inline import StateInline

from ...prose import NOT_AT_NEXT_URL, url_end

_BARE_START = r"(?<![a-z0-9])(?:https?://|(?<![/@.])www\.)(?=[^\W_])"
_MENTION = r"(?<![\w/])/?[ru]/\w[\w+/-]+"
_NEXT_MARKUP = r"""\]\(|\[[^\[\]]*\]\(|\*\*|~~|["']>"""
_BARE = re.compile(rf"{_BARE_START}(?:(?!{_NEXT_MARKUP}){NOT_AT_NEXT_URL}[^\s<\u200b])+", re.IGNORECASE)
_MENTIONED = re.compile(_MENTION, re.ASCII)
_END_OF_TEXT = re.compile(rf"[\n\\`*_~\[\]<>&^!]|(?i:{_BARE_START})|(?a:{_MENTION})")
_SUPERSCRIPT = re.compile(r"\^+(?:\(([^()\[\]\n]*)\))?")
_LINKABLE = re.compile(r"https?://|ftp://|mailto:|[/#]", re.IGNORECASE)
_DESTINATION_START = re.compile(r"\s*\(\s*")
_PARENTHESIS = re.compile(r"\\.|[()]", re.DOTALL)
_TITLE = re.compile(r"""\s["'].{0,1000}["']\s*$""", re.DOTALL)
_TRAILING_ENTITY = re.compile(r"&#?\w+;$")
_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_LONGEST_DESTINATION = 8192


def to_html(markdown: str) -> str:
    return _parser().render(markdown)


@cache
def _parser() -> MarkdownIt:
    parser = _RedditMarkdown("js-default").disable("image")  # Reddit shows an image as a link
    rules = parser.inline.ruler
    rules.at("text", _text)
    rules.before("text", "bare_link", _bare_link)
    rules.before("link", "inline_link", _inline_link)
    rules.before("link", "decoration", _decoration)
    return parser


class _RedditMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_LINKABLE.match(url))

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


def _text(state: StateInline, silent: bool) -> bool:
    """markdown-it's `text` rule, which here also stops where a bare link may begin."""
    found = _END_OF_TEXT.search(state.src, state.pos, state.posMax)
    end = found.start() if found else state.posMax
    if end == state.pos:
        return False
    if not silent:
        state.pending += state.src[state.pos : end]
    state.pos = end
    return True


def _bare_link(state: StateInline, silent: bool) -> bool:
    if silent or state.linkLevel:
        return False
    if found := _BARE.match(state.src, state.pos, state.posMax):
        run = state.src[state.pos : url_end(state.src, *found.span())]
        written = _without_punctuation(run, state.src[max(0, state.pos - 500) : state.pos])
        label = unescapeAll(written)
        href = f"http://{label}" if label[0] in "wW" else label
    elif found := _MENTIONED.match(state.src, state.pos, state.posMax):
        written = label = found[0]
        href = "/" + label.removeprefix("/")
    else:
        return False
    state.push("link_open", "a", 1).attrs = {"href": href}
    state.push("text", "", 0).content = label
    state.push("link_close", "a", -1)
    state.pos += len(written)
    return True


def _without_punctuation(url: str, before: str) -> str:
    """Drops from the end what belongs to the sentence or to the markup around the URL."""
    url = _before_unopened_bracket(url)
    while True:
        last = url[-1]
        if last == ";" and (entity := _TRAILING_ENTITY.search(url)):
            url = url[: entity.start()]
        elif last in '?!.,:;"’*\\>' or (last in "'_~|" and _is_open(last, before)):
            url = url[:-1]
        else:
            return url


def _is_open(mark: str, before: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(mark)}", before))


def _before_unopened_bracket(url: str) -> str:
    for closer, opener in _OPENER_OF.items():
        depth = 0
        for found in re.finditer(re.escape(opener) + "|" + re.escape(closer), url):
            depth += 1 if found[0] == opener else -1
            if depth < 0:
                url = url[: found.start()]
                break
    return url


def _inline_link(state: StateInline, silent: bool) -> bool:
    """`[label](URL)`, where Reddit allows spaces before the parenthesis and inside the URL."""
    if state.src[state.pos] != "[":
        return False
    label_end = state.md.helpers.parseLinkLabel(state, state.pos)
    opening = label_end > 0 and _DESTINATION_START.match(state.src, label_end + 1, state.posMax)
    if not opening or (end := _closing_parenthesis(state.src, opening.end(), state.posMax)) is None:
        return False
    href = unescapeAll(_TITLE.sub("", state.src[opening.end() : end]).strip().strip("<>"))
    if not _LINKABLE.match(href):
        return False
    if not silent:
        state.push("link_open", "a", 1).attrs = {"href": href}
        state.linkLevel += 1
        _parse_span(state, state.pos + 1, label_end)
        state.linkLevel -= 1
        state.push("link_close", "a", -1)
    state.pos = end + 1
    return True


def _closing_parenthesis(source: str, start: int, limit: int) -> int | None:
    """Where the balancing parenthesis is; failing that, the first one, as on old Reddit."""
    depth, first = 1, None
    for found in _PARENTHESIS.finditer(source, start, min(limit, start + _LONGEST_DESTINATION)):
        if found[0] == "(":
            depth += 1
        elif found[0] == "\\)":  # people escape only the closing one
            depth = max(1, depth - 1)
        elif found[0] == ")":
            first, depth = first or found.start(), depth - 1
            if depth == 0:
                runs_into_prose = re.search(r"\s", _TITLE.sub("", source[first : found.start()]).rstrip())
                return first if runs_into_prose else found.start()
    return first


def _decoration(state: StateInline, silent: bool) -> bool:
    """Superscript and spoiler marks are dropped, and what they enclose is kept."""
    if state.src.startswith((">!", "!<"), state.pos, state.posMax):
        state.pos += 2
        return True
    if not (found := _SUPERSCRIPT.match(state.src, state.pos, state.posMax)):
        return False
    if found[1] and not silent:
        _parse_span(state, *found.span(1))
    state.pos = found.end()
    return True


def _parse_span(state: StateInline, start: int, end: int) -> None:
    limit = state.posMax
    state.pos, state.posMax = start, end
    state.md.inline.tokenize(state)
    state.posMax = limit
