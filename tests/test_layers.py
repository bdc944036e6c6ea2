import ast
import shutil
import tomllib
from pathlib import Path

import duckdb
import pytest

from seedloft.store import schema
from support.queries import Source

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "cli": {"flows", "curate", "stages", "store"},
    "flows": {"stages", "curate", "engine"},
    "curate": {"stages", "quality", "store"},
    "stages": {"sources", "quality", "extract", "engine", "fetch", "archive", "store"},
    "engine": {"fetch", "archive", "store"},
    "sources": {"fetch", "archive", "extract"},
    "fetch": {"archive"},
    "quality": set(),
    "extract": set(),
    "archive": set(),
    "store": set(),
    "core": set(),
}
LIBRARY_OWNERS = {"prefect": "flows", "duckdb": "store", "pycurl": "fetch", "warcio": "archive"}

# What gives content to readers. It and all that it calls may read only what takedowns have filtered.
READERS = ("curate", "stages/status/__init__.py", "stages/explain.py", "stages/measures.py")
FILTERED = {  # beside the views named visible_*
    *("blog_posts", "blog_post_versions", "blog_comments", "blog_standing_pages"),
    *("current_readings", "current_comments"),
    *("records", "post_fields", "failed_checks", "gaps"),
}
WITHOUT_PAGES = {  # no row is about one page, and URLs in their text go through `redact`
    *("social_posts", "threads", "post_groups", "micro_collections"),
    *("runs", "record_sets", "warc_files", "seedloft_meta"),
}
NOT_READERS = {
    # These work on the collection when the notebook asks.
    *(
        "stages.collection",
        "stages.decide",
        "stages.decide.recording",
        "stages.decide.history",
        *("stages.decide.gaps", "stages.decide.versions", "stages.decide.annotations", "stages.decide.tags"),
        "stages.withhold",
        "stages.sheets",
        "stages.score",
        "stages.teach",
        *("stages.teach.induction", "stages.teach.forecast", "stages.teach.lessons"),
    ),
    # These tell what to leave out.
    *("store.privacy.withholdings", "store.privacy.withheld_content", "store.privacy.withheld_texts"),
    # These choose by URL, with `withheld(folder)`.
    *("stages.teach.clicking", "stages.status.recrawl_queue", "stages.collection.schedule"),
    # This reads the curators' own decisions, on seeds that the caller names.
    *("store.curation.marks", "store.curation.actions"),
}
MAY_READ_UNFILTERED = {
    # They only count.
    "store.queries.gaps.gap_tally": {"blog_harvests", "requisites"},
    "store.curation.overview.funnel_figures": {"shares", "withheld_seeds"},
    "store.queries.declared_records.failed_check_counts": {"post_readings", "record_readings"},
    "store.curation.review.ranking_in_force": {"seed_scores"},
    "store.queries.runs.archive_figures": {"captures"},
    "store.queries.runs.seed_figures": {"seeds"},
    "store.queries.runs.social_figures": {"seed_members"},
    # A withheld post is counted apart, and not named.
    "store.queries.blogs.completeness": {
        "fetches",
        "blog_harvests",
        "export_records",
        "requisites",
        "latest_harvests",
        "blog_misses",
        "blog_pages",
        "post_readings",
        "withheld_posts",
    },
    # It finds each blog's rules, for sentences that are redacted.
    "store.queries.blogs.earlier_harvests": {"blog_harvests"},
    # They are joined to a visible view.
    "store.curation.preserved._KEPT_SEEDS": {"requisites"},
    "store.curation.preserved._seed_urls": {"fetches"},
    "store.curation.preserved.entry_pages": {"fetches", "seed_watches"},
    "store.curation.overview._TRIED": {"requisites"},
    "store.queries.teaching.source_counts": {"post_readings"},
    # SQL cannot tell a URL's other spellings, so store.curation.preserved filters the captures.
    "store.queries.fetches._FINISHED": {"fetches"},
    "store.curation.preserved._needs": {"requisites", "former_needs", "renderings"},
    "store.curation.preserved.conversions": {"fetches"},
    "store.curation.preserved.requesting_pages": {"renderings"},
    "store.curation.preserved.files_holding": {"fetches"},
    # `seed_scopes` starts from a visible view, and `pages_in_scope` filters with `withheld(folder)`.
    "store.queries.provenance.seed_scopes": {"decision_log", "fetches", "seed_watches"},
    "store.queries.provenance._PAGES": {"fetches", "requisites"},
    "store.queries.provenance._NEEDED": {"requisites"},
    "store.queries.provenance._NOT_A_SEED": {"seed_watches"},
    "store.queries.recrawl.CAPTURED_SEEDS": {"requisites", "seed_watches"},
    # stages.wacz and curate.replay filter these captures with `withheld(folder)`.
    "store.curation.mementos._HELD": {"fetches"},
    "store.curation.mementos.last_conversions": {"fetches"},
    "store.curation.mementos.needs_of": {"former_needs", "renderings", "requisites"},
    "store.curation.mementos.post_versions": {"post_readings"},
    "store.curation.mementos.records_read": {
        "blog_pages",
        "fetches",
        "seed_members",
        "seed_pages",
        "seed_watches",
    },
    # It gives only the ids of records that a replay must not be offered.
    "store.curation.mementos.outdone_by_copies": {
        *("blog_pages", "fetches", "post_readings", "replaced_readings", "seed_pages", "seed_watches"),
        "standing_readings",
    },
    # It only hashes these tables, to know when the index is out of date.
    "store.curation.seed_index._DIGESTS": {
        *("withholding_log", "entry_log", "fetches", "page_merges", "post_readings", "seed_pages"),
        *("seed_scores", "seed_watches", "shared_pages", "shares", "site_profiles"),
        *("withheld_comments", "withheld_places", "withheld_targets"),
    },
    # It reads only the seeds that the index of visible ones gave, in the same visit.
    "store.curation.review._ROWS": {
        *("fetches", "requisites", "seed_pages", "seed_scores", "seed_watches", "shared_pages")
    },
    # Examples of the curator's own queries.
    "curate.review.notebook.seeds_by_site": {"seeds"},
    "curate.review.notebook.lost_seeds": {"seeds"},
}


def imported_modules(path):
    package = ["seedloft", *path.relative_to(ROOT).parts[:-1]]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) - node.level + 1] if node.level else []
            module = node.module.split(".") if node.module else []
            yield from ([*start, *module, alias.name] for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_what_it_may(layer):
    for path in (ROOT / layer).rglob("*.py"):
        for module in imported_modules(path):
            if module == ["seedloft"]:  # the documented functions, as curators' own cells use them
                assert path == ROOT / "curate/review/notebook.py"
            elif module[0] == "seedloft":
                assert module[1] in {layer, "core", *MAY_IMPORT[layer]}, path
            assert LIBRARY_OWNERS.get(module[0], layer) == layer, path


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent for layer in MAY_IMPORT for path in (ROOT / layer).rglob("*.py")}
    assert set(listed) - {"seedloft"} == {
        ".".join(["seedloft", *folder.relative_to(ROOT).parts]) for folder in folders
    }


@pytest.fixture(scope="module")
def unfiltered():
    with duckdb.connect() as connection:
        schema.create(connection)
        names = {name for (name,) in connection.execute("SHOW TABLES").fetchall()}
    return {name for name in names - FILTERED - WITHOUT_PAGES if not name.startswith("visible_")}


def unfiltered_reads(root, unfiltered):
    source = Source(root)
    starts = [definition for place in READERS for definition in source.definitions(place)]
    return {
        ".".join((*module, name)): tables
        for module, name in source.reached(starts, NOT_READERS)
        if (tables := source.relations(module, name) & unfiltered)
    }


def test_what_is_made_for_readers_reads_only_what_takedowns_have_filtered(unfiltered):
    assert unfiltered_reads(ROOT, unfiltered) == MAY_READ_UNFILTERED


def test_a_new_query_on_an_unfiltered_table_is_found(unfiltered, tmp_path):
    for layer in MAY_IMPORT:
        shutil.copytree(ROOT / layer, tmp_path / layer, ignore=shutil.ignore_patterns("__pycache__"))
    added = {
        "store/titles.py": """
_READ = "(FROM visible_seeds JOIN post_readings ON post_key = seed)"
def of_posts(folder): return query(folder, f"SELECT post.title FROM {_READ}")
def of_seeds(folder): return query(folder, "select title from visible_blogs b, seed_pages")
def unused(folder): return query(folder, "FROM seeds")
""",
        "stages/titles.py": """
from ..store.titles import of_posts
def gather(folder): return of_posts(folder)
""",
        "curate/titles.py": """
from ..store import titles
def export(folder):
    from ..stages.titles import gather
    return gather(folder) + titles.of_seeds(folder)
""",
    }
    for name, text in added.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    found = unfiltered_reads(tmp_path, unfiltered)
    assert {name: found[name] for name in found.keys() - MAY_READ_UNFILTERED.keys()} == {
        "store.titles._READ": {"post_readings"},
        "store.titles.of_seeds": {"seed_pages"},
    }
