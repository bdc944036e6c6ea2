"""What is kept of an owner's export, as JSON in resource records. They are not replayed."""

import json
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from typing import TYPE_CHECKING, Any
from uuid import NAMESPACE_URL, uuid5

from ..core.folder import Folder
from ..core.models.blog_exports import ExportedPost, ExportedThread, ExportFile, ExportRecord, ExportSummary
from ..core.models.captures import EXPORT_URN, Fetch
from .reader import read_block
from .writer import WarcWriter

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_KEYS: Mapping[type, str] = {ExportedPost: "post", ExportedThread: "thread", ExportSummary: "summary"}


def export_record_id(record: ExportRecord) -> str:
    """The same post has the same id in any file, so it is stored once. Each file gets its own summary."""
    checksum = record.file.sha256 if isinstance(record.content, ExportSummary) else None
    return f"<{uuid5(NAMESPACE_URL, _json([record.site, record.content, checksum]).decode()).urn}>"


def write_export_record(writer: WarcWriter, record: ExportRecord, record_id: str) -> Fetch:
    content = record.content
    url = record.site if isinstance(content, ExportSummary) else content.url
    block = _json({"site": record.site, "file": record.file, _KEYS[type(content)]: content})
    restricted = isinstance(content, ExportedPost) and content.restricted
    return writer.write_resource(EXPORT_URN + url, record_id, "application/json", block, restricted)


def read_export_record(folder: Folder, fetch: Fetch) -> ExportRecord:
    stored = json.loads(read_block(folder, fetch))
    kind, key = next((kind, key) for kind, key in _KEYS.items() if key in stored)
    content = _adapter(kind).validate_python(stored[key])
    return ExportRecord(site=stored["site"], file=ExportFile(**stored["file"]), content=content)


@cache
def _adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter  # slow to import

    return TypeAdapter(kind)


def _json(value: object) -> bytes:
    return json.dumps(value, default=_stated, ensure_ascii=False).encode(errors="replace")


def _stated(row: Any) -> dict[str, Any]:
    """Defaults are left out, so that a new field changes no record's id."""
    return {f.name: value for f in fields(row) if (value := getattr(row, f.name)) != f.default}
