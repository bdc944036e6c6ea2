"""Site profiles and the blogs of accepted seeds outlive the database."""

from seedloft.core.folder import Folder
from seedloft.core.progress import SILENT, Outcome
from seedloft.core.settings.file import read_settings, update_settings
from seedloft.stages.collection import open_collection
from seedloft.stages.collection.schedule import stages_to_run
from seedloft.stages.decide import decide
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.score import score
from seedloft.stages.steps.sites import profile_sites
from support.blogs import Blog
from support.collections import column, share, sql

ABOUT = "Notes from the keeper of the weir, since the last flood."


def published(web, home):
    blog = Blog(web, home)
    blog.publish()
    return blog


def test_blogs_on_one_host_have_a_profile_each_which_the_warcs_give_again(collection, web):
    ada, bo = Blog(web, "http://weir.example/ada/"), Blog(web, "http://weir.example/bo/")
    cy = Blog(web, "http://lock.example/")
    cy.entries[0].body += f'<p>See <a href="{ada.urls[0]}">this</a>.</p>'
    for blog in (ada, bo, cy):
        blog.publish()
        web.pages[f"{blog.home}about/"] = f"<main>{ABOUT}</main>" if blog is ada else ""
    web.pages[ada.home] += '<a href="/contact">Contact</a>'
    harvest(collection, [ada.home, bo.home, cy.home])
    assert sql(
        collection, "SELECT blog, status, about, inbound_domains, related_domains FROM sites ORDER BY 1"
    ) == [
        (cy.home, "online", None, [], ["weir.example"]),
        (ada.home, "online", ABOUT, ["lock.example"], []),
        (bo.home, "online", None, [], []),
    ]
    assert "http://weir.example/contact" not in web.asked
    everything = "SELECT to_json(sites) FROM sites ORDER BY blog"
    profiles = column(collection, everything)
    web.hits.clear()
    (collection / "collection.duckdb").unlink()
    extract(collection)
    assert (column(collection, everything), web.asked) == (profiles, [])


def accept_a_post(collection, web, home):
    post = f"{home}2024/03/05/high-water/"
    web.pages[post] = "<meta name=generator content=Jekyll><title>High water</title><p>The river rose.</p>"
    update_settings(Folder(collection), {"harvest.accepted_blogs": True})
    share(collection, post)
    return post


def test_the_blog_of_an_accepted_seed_is_harvested_and_not_remembered(collection, web):
    blog = published(web, "http://weir.example/")
    post = accept_a_post(collection, web, blog.home)
    score(collection)
    assert "harvest" in stages_to_run(collection)
    assert "no accepted seed" in harvest(collection).summary[0]
    decide(collection, "accept", [post])
    assert not harvest(collection).failures
    assert not read_settings(Folder(collection)).blogs
    assert set(column(collection, "SELECT url FROM blog_posts")) >= set(blog.urls)
    (collection / "collection.duckdb").unlink()
    extract(collection)
    assert set(column(collection, "SELECT url FROM blog_posts")) >= set(blog.urls)


def test_a_seeds_site_is_profiled_again_from_the_warcs(collection, web):
    web.pages["http://mill.example/"] = "<title>The Mill</title>"
    share(collection, "http://mill.example/story")
    update_settings(Folder(collection), {"ranking.site_profiles": 1})
    score(collection)
    opened = open_collection(collection)
    profile_sites(opened, opened.settings.fetch, Outcome(), SILENT)
    (collection / "collection.duckdb").unlink()
    extract(collection)
    assert column(collection, "SELECT title FROM sites") == ["The Mill"]
