"""The URLs that JavaScript is sure to mean as URLs. Any other string is left to the browser."""

import re
from collections.abc import Iterator
from enum import Enum, auto


class Use(Enum):
    IMPORT = auto()  # a module specifier
    BY_SCRIPT = auto()  # relative to the script
    BY_PAGE = auto()  # relative to the page


_GAP = r"(?>(?:\s++|//[^\n]*+|/\*(?>(?:[^*]++|\*(?!/))*)\*/)*)"
_STRING = r""""(?>(?:[^"\\\n]++|\\.)*)"|'(?>(?:[^'\\\n]++|\\.)*)'|`(?>(?:[^`\\$]++|\\.|\$(?!\{))*)`"""
_NAME = r"[\w$]++"
_NAMES = rf"(?:\{{[^{{}}]*+\}}|\*{_GAP}(?:as{_GAP}{_NAME})?)"
_BINDINGS = rf"(?:{_NAMES}|{_NAME}(?:{_GAP},{_GAP}{_NAMES})?){_GAP}from{_GAP}"
_CALLED_WITH = rf"{_GAP}\({_GAP}({_STRING}){_GAP}"
_IMPORT = re.compile(
    rf"(?:import|export){_GAP}(?:{_BINDINGS})?({_STRING})|import{_CALLED_WITH}[,)]", re.DOTALL
)
_RELATIVE_TO_SCRIPT = re.compile(rf"URL{_CALLED_WITH},{_GAP}import\.meta\.url", re.DOTALL)
_WORKER = re.compile(rf"(?:Shared)?Worker{_CALLED_WITH}[,)]", re.DOTALL)
_WORKERS_IMPORTS = re.compile(rf"importScripts{_GAP}\(((?>(?:{_GAP}(?:{_STRING}){_GAP},?)+))\)", re.DOTALL)
_STRINGS = re.compile(r""""[^"]*+"|'[^']*+'""")

_MAY_NAME_URL = re.compile(r"import[\s({*\"'./S]|from\s?[\"']|Worker\s?\(")
_TOKEN = re.compile(
    r"""//[^\n]*+|/\*.*?(?:\*/|\Z)|"(?>(?:[^"\\\n]++|\\.)*)"?|'(?>(?:[^'\\\n]++|\\.)*)'?"""
    r"|[/`{}]|import|export|URL|SharedWorker|Worker",
    re.DOTALL,
)
_TEMPLATE_TEXT = re.compile(r"(?>(?:[^`\\$]++|\\.|\$(?!\{))*)(`|\$\{)?", re.DOTALL)
_REGULAR_EXPRESSION = re.compile(r"/(?>(?:[^/\\\[\n]|\\.|\[(?>(?:[^\]\\\n]|\\.)*)\])+)/")
_ENDS_IN_KEYWORD = re.compile(r"\b(?:return|typeof|case|in|of|else|do|void|delete|throw|yield|await)\Z")
_LONGEST_REGULAR_EXPRESSION = 2000
_LONGEST_STATEMENT = 20_000
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-cA-CeEfF][0-9a-fA-F]{3})|(.))", re.DOTALL)


def script_urls(code: str) -> Iterator[tuple[Use, str]]:
    """Each URL or specifier as written, in order."""
    end = max((match.end() for match in _MAY_NAME_URL.finditer(code)), default=0)
    for at in _keywords(code, end):
        limit = at + _LONGEST_STATEMENT
        if match := _IMPORT.match(code, at, limit):
            yield Use.IMPORT, _value(match[1] or match[2])
        elif match := _WORKERS_IMPORTS.match(code, at, limit):
            yield from ((Use.BY_SCRIPT, _value(string)) for string in _STRINGS.findall(match[1]))
        elif match := _WORKER.match(code, at, limit):
            yield Use.BY_PAGE, _value(match[1])
        elif (match := _RELATIVE_TO_SCRIPT.match(code, at, limit)) and match[1][-2] not in "./":
            yield Use.BY_SCRIPT, _value(match[1])  # a folder's URL is only a base for others


def _keywords(code: str, end: int) -> Iterator[int]:
    """Where the keywords before `end` begin, outside comments, strings and regular expressions."""
    at = 0
    braces: list[bool] = []  # those that are open; true if it began a template's substitution
    while (token := _TOKEN.search(code, at)) and (start := token.start()) < end:
        text, at = token[0], token.end()
        if text == "{":
            braces.append(False)
        elif text == "`" or (text == "}" and braces and braces.pop()):
            if rest := _TEMPLATE_TEXT.match(code, at):
                at = rest.end()
                braces += [True] if rest[1] == "${" else []
        elif text == "/":
            if _expects_value(code[max(start - 40, 0) : start].rstrip()):
                literal = _REGULAR_EXPRESSION.match(code, start, start + _LONGEST_REGULAR_EXPRESSION)
                at = literal.end() if literal else at
        elif text.isalpha() and not (start and _continues_name(code[start - 1])):
            yield start


def _expects_value(before: str) -> bool:
    """Whether a slash after this code begins a regular expression, and is no division."""
    if before.endswith(("++", "--")):
        return False
    return not before or before[-1] in "(,=:[!&|?{};+-*%>~^" or bool(_ENDS_IN_KEYWORD.search(before))


def _continues_name(character: str) -> bool:
    return character.isalnum() or character in "_$.#"


def _value(literal: str) -> str:
    return _ESCAPE.sub(lambda escape: escape[3] or chr(int(escape[1] or escape[2], 16)), literal[1:-1])
