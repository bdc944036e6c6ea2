"""The report's summary, as an artifact of the flow run."""

import re
import traceback
from pathlib import Path

from prefect import get_run_logger
from prefect.artifacts import create_markdown_artifact

from ..core.errors import SeedloftError
from ..core.folder import Folder
from ..curate.panels.summary import summary_markdown
from ..stages.collection.schedule import path_mark
from .redacting import for_history


def publish_summary(collection: Path) -> None:
    """The work is done by now, so a summary that cannot be published does not fail the run."""
    try:
        markdown = summary_markdown(collection)
        create_markdown_artifact(markdown, _key(collection), "What the collection held after this run")
    except Exception as error:
        cause = error if isinstance(error, SeedloftError) else traceback.format_exc()
        get_run_logger().warning(for_history(f"No summary was published: {cause}"))


def _key(collection: Path) -> str:
    """Prefect lists the artifacts of one key as versions, and takes only a-z, 0-9 and dashes."""
    folder = collection.expanduser().resolve()
    words = re.findall("[a-z0-9]+", folder.name.lower())
    return "-".join(["seedloft", *words, path_mark(Folder(folder))])
