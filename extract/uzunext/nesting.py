"""Whether a parser would nest a stretch of HTML just as it is written, decided without building a tree.

Only plain markup is vouched for. Whatever would call on the parser's error recovery gets a no, except
for the end tags that may be left out and those that close nothing.
"""

import re

_SPACE = r"\t\n\f\r "
_NAME_ENDS = rf"(?=[{_SPACE}/>])"
_VALUE = rf"""(?:"[^"]*+"|'[^']*+'|[^{_SPACE}<>"'][^{_SPACE}<>]*+(?!<))"""
_ATTRIBUTE = rf"""[^{_SPACE}/>="'<]++(?>(?:[{_SPACE}]*+=[{_SPACE}]*+{_VALUE})?)"""
# The first branch is the usual spelling, which is matched in fewer steps.
_ATTRIBUTES = rf"""(?>(?: [a-z-]++="[^"]*+"|[{_SPACE}/]*+{_ATTRIBUTE}){{0,200}})"""
REST_OF_TAG = rf"{_NAME_ENDS}{_ATTRIBUTES}[{_SPACE}/]*+>"
_SHAPES = "path|g|use|circle|rect|line|polyline|polygon|ellipse|defs|symbol|clippath|lineargradient|stop"
# Elements whose content follows rules of its own. Each is taken whole, and stands for an empty element.
_WHOLE = [
    # A script in a script may hide the end tag.
    rf"script{REST_OF_TAG}(?>(?:[^<]++|<(?!/?script))*)</script>",
    *(
        rf"{name}{REST_OF_TAG}(?>(?:[^<]++|<(?!/{name}))*)</{name}>"
        for name in ("style", "title", "textarea", "iframe")
    ),
    rf"select{REST_OF_TAG}(?>(?:[^<]++|</?opt(?:ion|group){REST_OF_TAG})*)</select>",
    rf"svg{REST_OF_TAG}(?<!/>)(?>(?:[^<]++|</?(?:{_SHAPES}){REST_OF_TAG}|<title>[^<]*+</title>)*)</svg>",
    r"!--(?!-?>)(?>(?:[^-]++|-(?!-!?>))*)-->",
    r"!doctype[^>]*+>",
    r"\?xml[^>]*+>",
]
_TAG = rf"(?!(?:script|style|title|textarea|iframe|select|svg){_NAME_ENDS})(/?[a-z][a-z0-9-]*+){REST_OF_TAG}"
# The groups hold a tag's name, or the start of markup that is not understood, which ends the reading.
_TOKEN = re.compile(rf"<(?:{'|'.join(_WHOLE)}|{_TAG}|([a-z/!?])(?s:.*))".encode())


def _names(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())


_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | _names(
    "address article aside blockquote center details div dl fieldset figcaption figure footer form header "
    "hgroup main menu nav ol p pre section summary ul li dd dt"
)
_INLINE = _names(
    "a abbr acronym audio b bdi big button cite code data del dfn em font i ins kbd label legend mark "
    "noscript object picture q s samp small span strike strong sub sup time tt u var video"
)
# The page's frame is there whether or not it is written.
_EMPTY = _names("area base br embed hr img input link meta param source track wbr html head body")
_NEVER_NESTED = _names("a button form")
_MAY_STAY_OPEN = _names("p li dd dt")
_ROW_GROUPS = _names("tbody thead tfoot")
_TABLE_FRAME = _ROW_GROUPS | _names("table tr")
_PARENTS = {
    **dict.fromkeys(_ROW_GROUPS, _names("table")),
    b"tr": _ROW_GROUPS | _names("table"),
    **dict.fromkeys(_names("td th"), _names("tr")),
    b"li": _names("ul ol menu"),
    **dict.fromkeys(_names("dd dt"), _names("dl")),
}
_KNOWN = _BLOCKS | _INLINE | _EMPTY | _TABLE_FRAME | _PARENTS.keys()
_PLAIN = _INLINE - _NEVER_NESTED
_CLOSED_BY = {b"/" + name: name for name in _KNOWN}
# These mean the same when they are parsed alone.
SELF_CONTAINED = (_BLOCKS | _INLINE) - _PARENTS.keys() - _names("noscript")


def open_elements(page: bytes, start: int, end: int, around: list[bytes]) -> list[bytes] | None:
    """The elements open at `end`, given those open at `start`; None if in doubt. `page` is in lower case."""
    stack = around.copy()
    return stack if _follow(_TOKEN.findall(page, start, end), stack, 0) else None


def is_one_element(page: bytes, start: int, end: int, around: list[bytes]) -> bool:
    """Whether the stretch is exactly one element, which leaves those `around` it as they were."""
    tokens, stack = _TOKEN.findall(page, start, end), around.copy()
    if len(tokens) < 2 or tokens[-1][0] != b"/" + tokens[0][0] or not _follow(tokens[:1], stack, len(around)):
        return False
    return (
        _follow(tokens[1:-1], stack, len(around) + 1) and _follow(tokens[-1:], stack, 0) and stack == around
    )


def _follow(tokens: list[tuple[bytes, bytes]], stack: list[bytes], floor: int) -> bool:
    """Open and close elements on `stack`, of which the first `floor` must stay open."""
    for name, unknown in tokens:
        # The first two cases are most of any page, and need no further thought.
        if name in _PLAIN and stack and stack[-1] not in _TABLE_FRAME:
            stack.append(name)
        elif len(stack) > floor and _CLOSED_BY.get(name) == stack[-1]:
            stack.pop()
        elif name[:1] == b"/":
            if not _close(name[1:], stack, floor):
                return False
        elif unknown or (name and not _open(name, stack, floor)):
            return False
    return True


def _open(name: bytes, stack: list[bytes], floor: int) -> bool:
    if name not in _KNOWN and b"-" not in name:
        return False
    if name in _BLOCKS or name == b"hr":
        _close_implied(b"p", stack, floor)
        if name in _MAY_STAY_OPEN:
            _close_implied(name, stack, floor)
    if (name in _BLOCKS or name in (b"hr", b"table")) and b"p" in stack:
        return False
    parent = stack[-1] if stack else b""
    if name in _PARENTS and parent not in _PARENTS[name]:
        return False
    if parent in _TABLE_FRAME and name not in _PARENTS:
        return False
    if (name in _NEVER_NESTED and name in stack) or (name in _HEADINGS and parent in _HEADINGS):
        return False
    if name not in _EMPTY:
        stack.append(name)
    return True


def _close(name: bytes, stack: list[bytes], floor: int) -> bool:
    if name not in stack:
        # The parser ignores it, unless it can close an element of another name or one that it supplied.
        return name in _KNOWN and name not in _HEADINGS and name not in _ROW_GROUPS
    while stack[-1] != name and stack[-1] in _MAY_STAY_OPEN and name in _BLOCKS:
        stack.pop()
    return stack.pop() == name and len(stack) >= floor


def _close_implied(name: bytes, stack: list[bytes], floor: int) -> None:
    if len(stack) > floor and stack[-1] == name:
        stack.pop()
