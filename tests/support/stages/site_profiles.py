"""A mill's site, and the step that profiles it."""

from seedloft.core.folder import Folder
from seedloft.core.progress import SILENT, Outcome
from seedloft.core.settings.file import update_settings
from seedloft.stages.collection import open_collection
from seedloft.stages.steps.sites import profile_sites

MILL = "http://mill.example/"
ABOUT = "The mill has stood by the weir for three hundred years."
STREET = "Mühlenstraße 5, 04109 Leipzig"
HOME = """<html lang=de><meta charset=utf-8><title>Die Mühle</title><meta name=description content=Mehl>
    <meta name=keywords content="Mehl, Wasser"><meta name=generator content="Hugo 0.1">
    <link rel=alternate type=application/rss+xml href=/feed><header><img class=logo src=/m.png></header>
    <a href=/about>Über uns</a><a href=/impressum>Impressum</a><a href=http://www.weir.example>Wehr</a>"""


def profile(path, most=20):
    """Seeds are scored with profiles off, so that each test sees what profiling alone does."""
    update_settings(Folder(path), {"ranking.site_profiles": most})
    collection = open_collection(path)
    return profile_sites(collection, collection.settings.fetch, Outcome(), SILENT)
