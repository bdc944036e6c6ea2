"""Which tables and views the code outside store/ reads, found from the source."""

import ast
import re
from functools import cache

_AFTER_FROM = re.compile(r"\b(?:FROM|JOIN)\s+(\w+)(?:(?: \w+)?, (\w+))?|^(\w+) (?:\w+ )?JOIN", re.IGNORECASE)
_CTE = re.compile(r"\b(\w+)(?:\([\w, ]*\))? AS (?:MATERIALIZED )?\(\s*(?:SELECT|FROM|WITH)")


class Source:
    """A definition is (module, name), and a module is a tuple such as ("store", "seeds")."""

    def __init__(self, root):
        self._root = root
        self._parsed = cache(self._parse)

    def _path(self, module):
        path = self._root.joinpath(*module)
        return next(
            (file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None
        )

    def _parse(self, module):
        """Its definitions by name, and what each imported name stands for."""
        path = self._path(module)
        tree, defined, imported = ast.parse(path.read_text(encoding="utf-8")), {}, {}
        package = path.relative_to(self._root).parts[:-1]
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                origin = (
                    *package[: len(package) - node.level + 1],
                    *filter(None, (node.module or "").split(".")),
                )
                imported |= {alias.asname or alias.name: (origin, alias.name) for alias in node.names}
        for node in tree.body:
            targets = getattr(node, "targets", None) or [getattr(node, "target", node)]
            for target in targets:
                names = [name.id for name in ast.walk(target) if isinstance(name, ast.Name)]
                for name in (
                    [target.name] if hasattr(target, "name") else names[:1] if target is not node else ()
                ):
                    defined[name] = node
        return defined, imported

    def definitions(self, folder):
        place = self._root / folder
        for path in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            module = path.relative_to(self._root).with_suffix("").parts
            yield from ((module, name) for name in self._parsed(module)[0])

    def _uses(self, module, name):
        defined, imported = self._parsed(module)
        if name not in defined:
            yield from [imported[name]] if name in imported else ()
            return
        for node in ast.walk(defined[name]):
            if isinstance(node, ast.Name) and (node.id in defined or node.id in imported):
                origin, own = (module, node.id) if node.id in defined else imported[node.id]
                if origin:
                    yield origin, own
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in imported:
                origin, own = imported[node.value.id]
                if self._path((*origin, own)):
                    yield (*origin, own), node.attr

    def reached(self, starts, stops):
        """All that these use, however indirectly, short of the modules and definitions in `stops`."""
        found, waiting = set(), list(starts)
        while waiting:
            module, name = definition = waiting.pop()
            if definition not in found and not {".".join(module), ".".join((*module, name))} & stops:
                found.add(definition)
                waiting += self._uses(module, name)
        return found

    def relations(self, module, name):
        """What its SQL may read: every word in the place of a table, and any table's name alone."""
        node = self._parsed(module)[0].get(name)
        remarks = {id(each.value) for each in ast.walk(node or ast.Pass()) if isinstance(each, ast.Expr)}
        texts = [
            each.value
            for each in (ast.walk(node) if node else ())
            if isinstance(each, ast.Constant) and isinstance(each.value, str) and id(each) not in remarks
        ]
        if module[0] != "store":  # where a sentence may say "from seeds"
            texts = [text for text in texts if "FROM" in text]
        named = {word for text in texts for groups in _AFTER_FROM.findall(text) for word in groups if word}
        if module[0] == "store":
            named |= {text for text in texts if "_" in text}
        return named - {name for text in texts for name in _CTE.findall(text)}
