"""Every regular expression in the source, with the ways in which it is used."""

import ast
import builtins
import importlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
SOURCES = sorted(path for package in ROOT.glob("*/__init__.py") for path in package.parent.rglob("*.py"))
_FLAGS_AT = {"compile": 1, "sub": 4, "subn": 4, "split": 3}
_FLAGS_AT |= dict.fromkeys(("match", "fullmatch", "search", "findall", "finditer"), 2)
_STOPS_EARLY = ("match", "fullmatch", "search")
_STAND_IN = "x"


@dataclass(frozen=True)
class Use:
    place: str
    pattern: re.Pattern | None  # None if it is made from what only a run can tell
    method: str = "finditer"  # the most demanding, for a pattern that is passed around


def uses_in(path: Path) -> Iterator[Use]:
    text, file = _text(path), path.relative_to(ROOT).as_posix()
    if not re.search(r"^ *(import|from) re\b", text, re.MULTILINE):
        return
    tree, parents = _tree(text), _parents(text)
    module = vars(importlib.import_module("seedloft." + file.removesuffix(".py").replace("/", ".")))
    seen = set()
    for statement in tree.body:
        for node in ast.walk(statement):
            match node:
                case ast.Call(ast.Attribute(ast.Name("re"), function)) if function in _FLAGS_AT:
                    pattern = _evaluated(node, function, _Names(module, statement))
                    if pattern is None and _assigned(statement):
                        continue  # a table, which is read below
                    seen.add(pattern)
                    methods = _methods(parents[node], text) if function == "compile" else {function}
                    for method in sorted({each if each in _STOPS_EARLY else "finditer" for each in methods}):
                        yield Use(f"{file}:{node.lineno}", pattern, method)
        for name in _assigned(statement):
            held = [pattern for pattern in _held_by(module[name]) if pattern not in seen]
            yield from (Use(f"{file}:{statement.lineno}", pattern) for pattern in dict.fromkeys(held))


@cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


class _Names(dict):
    """What a call can see. A part that only a run can tell is taken to be a plain letter."""

    def __init__(self, module: dict, function: ast.AST) -> None:
        super().__init__(module)
        self._locals = {}
        for node in ast.walk(function):
            match node:
                case ast.Assign([ast.Name(name)], value):
                    self._locals[name] = value
                case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
                    self._locals |= {
                        ast.unparse(name): value for name, value in zip(names, values, strict=False)
                    }

    def __missing__(self, name: str):
        if (node := self._locals.pop(name, None)) and isinstance(value := self.value_of(node), str | bytes):
            return self.setdefault(name, value)
        return getattr(builtins, name, _STAND_IN)

    def value_of(self, node: ast.AST):
        try:
            return eval(ast.unparse(node), dict(self), self) if _is_harmless(node) else None
        except (AttributeError, LookupError, NameError, TypeError):
            return None


def _is_harmless(node: ast.AST) -> bool:
    """Whether it only puts text together. Other code is not run."""
    called = (ast.unparse(inner.func) for inner in ast.walk(node) if isinstance(inner, ast.Call))
    return all(name.rpartition(".")[2] in ("escape", "join", "encode", "map", "strip") for name in called)


def _evaluated(call: ast.Call, function: str, names: _Names) -> re.Pattern | None:
    flags = [
        *call.args[_FLAGS_AT[function] :],
        *(each.value for each in call.keywords if each.arg == "flags"),
    ]
    source = names.value_of(call.args[0])
    if source is None or (source == _STAND_IN and not ast.unparse(call.args[0]).startswith("re.escape(")):
        return None
    return re.compile(source, *map(names.value_of, flags))


def _assigned(node: ast.AST) -> list[str]:
    targets = node.targets if isinstance(node, ast.Assign) else [getattr(node, "target", None)]
    return [target.id for target in targets if isinstance(target, ast.Name)]


def _methods(assignment: ast.AST, text: str) -> set[str]:
    """What is called on the pattern, in any file if its name is public."""
    if not (names := _assigned(assignment)):
        return {"finditer"}
    texts = (
        [text] if not names[0][0].isupper() else [each for each in map(_text, SOURCES) if names[0] in each]
    )
    methods = {method for each in texts for method in _attributes_by_name(each).get(names[0], ())}
    return methods - {"pattern"} or {"finditer"}


@cache
def _attributes_by_name(text: str) -> dict[str, set[str]]:
    """For each name that the file reads, the attributes taken from it. Any other use counts as finditer."""
    found = defaultdict(set)
    for child, parent in _parents(text).items():
        if isinstance(child, ast.Name | ast.Attribute) and isinstance(child.ctx, ast.Load):
            name = child.id if isinstance(child, ast.Name) else child.attr
            found[name].add(getattr(parent, "attr", "finditer"))
    return found


_tree = cache(ast.parse)


@cache
def _parents(text: str) -> dict[ast.AST, ast.AST]:
    return {child: node for node in ast.walk(_tree(text)) for child in ast.iter_child_nodes(node)}


def _held_by(value: object) -> Iterator[re.Pattern]:
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | list | tuple):
        for inner in value.items() if isinstance(value, dict) else value:
            yield from _held_by(inner)
    elif is_dataclass(value) and not isinstance(value, type):
        yield from _held_by([getattr(value, each.name) for each in fields(value)])
