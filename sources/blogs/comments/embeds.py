"""Reading a widget's settings from the tag that embeds it, or from the script that builds the tag."""

import re
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import parse_qsl, urlsplit

from ....core.text import one_line
from ....core.urls import origin
from ....extract.html.document import Document

# By `_name`. A value is None if only running the script would tell it.
Settings = dict[str, str | None]

_LONGEST_SCRIPT = 200_000
_LONGEST_VALUE = 2000
_TOKEN = re.compile(
    r"""//[^\n]*+|/\*(?>(?:[^*]|\*(?!/))*)(?:\*/)?"""
    r"""|("(?>(?:[^"\\\n]|\\.)*)"?|'(?>(?:[^'\\\n]|\\.)*)'?|`[^`]*+`?|[\w$.]++|[=!]==?|\S)"""
)
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))")
_GOES_ON = ("(", "[", "?", "|", "&", "==", "===", "!=", "!==")
_REPOSITORY = re.compile(r"[\w-]{1,100}/(?!\.\.?$)[\w.-]{1,100}", re.ASCII)


def _name(written: str) -> str:
    """One name for `data-issue-term`, `issueTerm` and `this.page.issue_term`."""
    return re.sub(r"^data-|[-_]", "", written.rpartition(".")[2].lower())


def of_attributes(attributes: Mapping[str, str | None]) -> Settings:
    return {_name(name): value or "" for name, value in attributes.items()}


def of_frame(document: Document, mark: str) -> Settings:
    """The parameters of the frame that a widget has drawn in a rendered page."""
    frame = document.tree.css_first(f'iframe[src*="{mark}"]')
    query = (frame.attributes["src"] or "").partition("?")[2].partition("#")[0] if frame else ""
    return of_attributes(dict(parse_qsl(query)))


def scripts_naming(document: Document, word: str) -> list[str]:
    texts = (script.text() for script in document.tree.css("script:not([type*='ld+json'])"))
    return [text for text in texts if len(text) < _LONGEST_SCRIPT and word in text.lower()]


def of_scripts(document: Document, scripts: Sequence[str]) -> Settings:
    """What the scripts assign to variables, members and attributes. The first value that is known counts."""
    place = urlsplit(document.url)
    known: Settings = {
        "location": document.url,
        "location.href": document.url,
        "URL": document.url,
        "location.origin": origin(document.url),
        "location.protocol": f"{place.scheme}:",
        "location.host": place.netloc,
        "location.hostname": place.hostname,
        "location.pathname": place.path,
        "title": title_of(document),
    }
    found: Settings = {}
    for script in scripts:
        tokens = [token for token in _TOKEN.findall(script) if token]
        for written, start in _assignments(tokens):
            value = known[written] = _value(tokens, start, known)
            if not found.get(name := _name(written)):
                found[name] = value
    return found


def _assignments(tokens: Sequence[str]) -> Iterator[tuple[str, int]]:
    for at in range(1, len(tokens) - 1):
        is_call = tokens[at] == "," and at > 2 and tokens[at - 3].endswith(("setAttribute", ".attr"))
        if is_call or tokens[at] in ("=", ":"):
            yield tokens[at - 1].strip("\"'"), at + 1


def _value(tokens: Sequence[str], at: int, known: Settings) -> str | None:
    """The value of literals and known names that are joined by `+`."""
    value = ""
    while at < len(tokens) and (term := _term(tokens[at], known)) is not None:
        value, after = value + term, tokens[at + 1] if at + 1 < len(tokens) else ""
        if len(value) > _LONGEST_VALUE or after in _GOES_ON:
            break
        if after != "+":
            return value
        at += 2
    return None


def _term(token: str, known: Settings) -> str | None:
    if token[0] not in "\"'`":
        is_literal = token.isdecimal() or token in ("true", "false")
        return token if is_literal else known.get(token.removeprefix("window.").removeprefix("document."))
    if "${" in token:
        return None
    text = _ESCAPE.sub(lambda found: found[3] or chr(int(found[1] or found[2], 16)), token[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def title_of(document: Document) -> str:
    return one_line(title.text()) if (title := document.tree.css_first("title")) else ""


def repository_in(settings: Settings) -> str | None:
    name = (settings.get("repo") or "").strip()
    return name if _REPOSITORY.fullmatch(name) else None


def mapped_term(document: Document, mapping: str) -> str | None:
    """The term by which giscus and utterances look a page up. None if that is not one of their mappings."""
    if mapping == "pathname":
        path = urlsplit(document.url).path[1:]
        return re.sub(r"\.\w++$", "", path, flags=re.ASCII) if path else "index"
    if mapping == "og:title":
        meta = document.tree.css_first('meta[property="og:title"], meta[name="og:title"]')
        return (meta and meta.attributes.get("content")) or ""
    return {"url": document.url, "title": title_of(document)}.get(mapping)
