"""Passwords and tokens through a harvest, an upgrade, a spreadsheet and a log."""

import csv
import json
import subprocess
from pathlib import Path

import duckdb

from seedloft.curate.exports import export
from seedloft.stages.collection import open_collection
from seedloft.stages.harvest import harvest
from seedloft.stages.sheets import decide_from
from seedloft.stages.verify import verify
from seedloft.stages.withhold import withhold
from support.blogs import Blog
from support.collections import column, share, sql, unpacked
from support.crashes import SEEDLOFT
from support.stages.passwords import URL, holders

FIXTURE = Path(__file__).parents[2] / "fixtures" / "collection-v1.tar.xz"


def test_a_blog_and_its_links_are_stored_without_passwords(collection, web):
    blog = Blog(web, posts=3)
    blog.entries[0].body += f'<p>See <a href="{URL}">{URL}</a></p>'
    blog.publish()
    outcome = harvest(collection, [blog.home.replace("//", "//me:zebra@")])
    assert outcome.counts["posts"] == 3 and "zebra" not in str(outcome) and holders(collection) == []
    harvest(collection, full=True)
    assert column(collection, "SELECT DISTINCT versions FROM blog_posts") == [1]
    assert not verify(collection).failures


def test_an_upgrade_removes_the_passwords_that_were_stored(tmp_path):
    town = unpacked(FIXTURE, tmp_path) / "town"
    with duckdb.connect(town / "collection.duckdb") as connection:
        connection.execute(
            f"""UPDATE social_posts SET text = text || ' {URL}' WHERE NOT deleted;
                UPDATE shares SET url = replace(url, '//', '//erin:zebra@');
                UPDATE blog_harvests SET address = replace(address, '//', '//erin:zebra@');
                UPDATE post_readings SET post = struct_update(post, html := post.html || '{URL}');
                UPDATE runs SET failures = ['No {URL}']"""
        )
    settings, log = town / "collection.toml", town / "decisions.jsonl"
    settings.write_text(settings.read_text() + f"# {URL}\n")
    first, *rest = log.read_text().splitlines(keepends=True)
    log.write_text("".join([json.dumps(json.loads(first) | {"note": URL}), "\n", *rest]))
    kept = "SELECT digest, read_at, post.text, post.fields, post.sources FROM post_readings ORDER BY digest"
    before = sql(town, kept), sql(town, "SELECT count(*) FROM shares")
    open_collection(town)
    assert holders(town) == ["collection.v1.duckdb"]
    assert (sql(town, kept), sql(town, "SELECT count(*) FROM shares")) == before
    assert not verify(town).failures


def test_a_sheet_with_masked_tokens_is_read_back_and_a_crawler_gets_the_tokens(collection, tmp_path):
    urls = [f"http://news.example/a?token={first}f8e7d6c5b4a3928zebra" for first in "12"]
    share(collection, *urls)
    export(collection, "seeds", sheet := tmp_path / "seeds.csv")
    text = sheet.read_text(encoding="utf-8-sig")
    assert "zebra" not in text
    rows = list(csv.DictReader(text.splitlines()))
    with sheet.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"decision": "accepted"} for row in rows)
    assert not decide_from(collection, sheet).failures
    assert column(collection, "SELECT url FROM seeds WHERE decision = 'accepted' ORDER BY url") == urls
    export(collection, "seeds", listed := tmp_path / "seeds.txt")
    assert sorted(listed.read_text().split()) == urls


def test_a_run_neither_prints_nor_records_a_withheld_page_or_a_token(collection, web):
    blog = Blog(web, posts=3)
    withhold(collection, [blog.urls[1], "http://zebra.example/"], reason="Asked")
    blogs = [blog.home, "http://www.zebra.example/", "http://me:zebra@private.example/?token=zebra"]
    run = subprocess.run([*SEEDLOFT, "harvest", collection, *blogs], capture_output=True, text=True)
    recorded = str(column(collection, "SELECT failures FROM runs"))
    for log in (run.stderr, recorded):
        assert "private.example/?token=REDACTED" in log and "zebra" not in log and blog.urls[1] not in log
    withhold(collection, ["http://private.example/"], extent="site", reason="Asked later")
    assert "private.example" not in str(column(collection, "SELECT failures FROM runs"))
