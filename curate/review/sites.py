"""The tab that ranks sites, and takes one that is about the event as a whole-site seed."""

from ...core.folder import Folder
from ...stages.decide import add_seeds
from ...store.database import visit
from ...store.queries.sites import best_sites, suggested_sites
from ..markup import render
from .tab import Fields, Reply, Tab

_TOP = 100


def show(folder: Folder, _fields: Fields) -> Reply:
    with visit(folder):
        sites, suggested = best_sites(folder, _TOP), suggested_sites(folder)
    return Reply(render("review/sites.html", sites=sites, suggested=suggested))


def take_whole(folder: Folder, fields: Fields) -> Reply:
    outcome = add_seeds(folder.root, [fields["home"]], scope=fields["scope"])
    return show(folder, {}).with_outcome(outcome)


TAB = Tab({"show": show, "take_whole": take_whole})
