"""Cutting withheld comments out of the responses of comment services."""

import json
import re
from collections.abc import Container
from typing import Any

from .redacted_data import parsed

_DISQUS_DATA = re.compile(r"""(id=["']disqus-threadData["'][^<>]{0,200}+>)((?>(?:[^<]|<(?!/script))*))""")
_PLACE = ("id", "parent", "children", "replies", "replyToId")  # what keeps its replies in the thread
_DELETED = {"deleted": True, "isDeleted": True}


def without_comments_by_id(source: str, ids: Container[str]) -> str:
    """JSON, or Disqus's page around it, with only their places left of these comments."""

    def blanked(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(blanked, value))
        if not isinstance(value, dict):
            return value
        members = {name: blanked(member) for name, member in value.items()}
        if str(value.get("id")) not in ids and f"comment-{value.get('id')}" not in ids:
            return members
        return {name: members[name] for name in _PLACE if name in members} | _DELETED

    def cut(text: str) -> str:
        data = parsed(text)
        return text if (rest := blanked(data)) == data else json.dumps(rest).replace("</", "<\\/")

    return _DISQUS_DATA.sub(lambda found: found[1] + cut(found[2]), cut(source))
