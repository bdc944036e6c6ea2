"""Merging tags that mean the same."""

from collections.abc import Sequence
from pathlib import Path

from ...core.decisions.marks import tidy_text
from ...core.errors import UsageError
from ...core.text import one_line
from ...store.curation.tags import all_tags, keys_of
from ...store.database import visit
from ..events.curation import TaggingEvent
from .recording import Recorded, deciding, record_entries


def merge_tags(
    directory: str | Path, tags: Sequence[str], name: str, *, curator: str | None = None
) -> Recorded:
    """Treat these tags as one, called `name`. A tag that has this name already joins them."""
    if not (name := one_line(tidy_text(name))):
        raise UsageError("Give the merged tag a name.")
    with deciding(directory) as collection:
        with visit(collection.folder):
            known = {tag.key: tag.name for tag in all_tags(collection.folder)}
            *keys, named = keys_of(collection.folder, [*tags, name])
        if unknown := [tag for tag, key in zip(tags, keys, strict=True) if key not in known]:
            raise UsageError(f"There is no tag “{unknown[0]}”, so nothing was merged.")
        if len(set(keys)) < 2:
            raise UsageError("Choose two or more tags to merge. Tags that are merged already count as one.")
        merged = list(dict.fromkeys(known[key] for key in (*keys, named) if key in known))
        action = record_entries(collection.folder, [{"merge_tags": merged, "into": name}], curator)
    return Recorded(action=action).add(TaggingEvent.MERGED, count=len(merged), name=name)
