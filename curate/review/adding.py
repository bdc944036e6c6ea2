"""The tab that adds seeds by hand."""

from ...core.folder import Folder
from ...stages.decide import add_seeds
from ..markup import render
from .seeds import SCOPE_LABELS
from .tab import Fields, Reply, Tab


def show(_folder: Folder, _fields: Fields) -> Reply:
    return Reply(render("review/adding.html", scopes=SCOPE_LABELS))


def add(folder: Folder, fields: Fields) -> Reply:
    outcome = add_seeds(
        folder.root, fields["urls"], note=fields["note"], tags=fields["tags"], scope=fields["scope"]
    )
    # A mistake stays, to be mended, and so does a note that was not saved.
    form = Reply() if outcome.failures or outcome.refused else show(folder, {})
    return form.telling(outcome)


TAB = Tab({"show": show, "add": add})
