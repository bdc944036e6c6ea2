"""Giving each seed's site a genre, and reading again the pages whose filter that changes."""

from ...core.folder import Folder
from ...core.models.genres import Genre, Genres
from ...core.progress import Outcome, Progress
from ...core.settings import Settings
from ...store.queries import genres as tables
from ..events.seeds import ScoreEvent
from .seed_pages import read_held_seeds


def settle_genres(
    folder: Folder, settings: Settings, outcome: Outcome, progress: Progress, *, anew: bool = False
) -> None:
    """Assign genres offline. Unless `anew`, it does nothing if no page or genre setting has changed."""
    in_force = settings.genres.model_dump_json()
    if not anew and tables.are_settled(folder, in_force):
        return
    from ...extract.genres.assign import SiteTraits, site_genres  # scipy is slow to import

    sites = (
        SiteTraits(row["host"], row["traits"], row["stated"] and Genre(row["stated"]))
        for row in tables.site_traits(folder)
    )
    found = list(site_genres(sites, settings.genres))
    tables.replace_genres(folder, found)
    genres = Genres(settings.genres, {site.host: site.genre for site in found if site.folder == "/"})
    stale = [
        page["page_key"]
        for page in tables.filtered_pages(folder)
        if page["read_with"] != genres.filter_for(page["url"], page["stated_genre"]).key
    ]
    if stale:
        read = read_held_seeds(folder, settings.fetch, genres, tables.addresses_of(folder, stale), progress)
        if read and not anew:
            outcome.add(ScoreEvent.READ_AGAIN, count=read)
    tables.note_settled(folder, in_force)
