"""Making a collection."""

from pathlib import Path

from ..core.progress import SILENT, Outcome, Progress
from ..core.settings.file import update_settings
from .collection import disk_errors_explained, folder_at, open_collection
from .events.upkeep import CollectionEvent


def init(directory: str | Path, topic: str = "", *, progress: Progress = SILENT) -> Outcome:
    """Make a collection, or set the topic of one that exists."""
    existed = folder_at(directory).settings.exists()
    folder = open_collection(directory, create=True).folder
    outcome = Outcome().add(CollectionEvent.EXISTS if existed else CollectionEvent.MADE, directory)
    if topic := " ".join(topic.split()):
        with disk_errors_explained():
            update_settings(folder, {"topic": topic})
        outcome.add(CollectionEvent.TOPIC, topic)
    return outcome.add(CollectionEvent.SETTINGS, Path(directory, folder.settings.name))
