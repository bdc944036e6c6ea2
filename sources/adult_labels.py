"""Reading a response's own label as adult, from its stored headers and its meta tags."""

from ..archive.reader import stored_head
from ..core.folder import Folder
from ..extract.html.document import Document
from ..extract.sites.labels import HEADERS, has_adult_label
from ..fetch.responses import Response


def labels_itself_adult(folder: Folder, response: Response, document: Document | None) -> bool | None:
    """None if there is no page to tell by. An age check or an error page counts only if it has the label."""
    if response.source.record_type != "response":
        return None
    head = stored_head(folder, response.source)
    if has_adult_label(document, [(name, head.get(name) or "") for name in HEADERS]):
        return True
    return False if response.ok else None
