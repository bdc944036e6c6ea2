"""The same flow on a real Dask scheduler with two worker processes, all on loopback."""

import json
from collections import Counter, defaultdict
from itertools import pairwise
from subprocess import DEVNULL

import psutil
import pytest
from distributed import Client

from seedloft.core.urls import bare_host
from seedloft.stages.harvest import harvest
from seedloft.stages.verify import verify
from support.blogs import Blog
from support.collections import column, new_collection, sql
from support.flows import Prefect, free_port
from support.server import Reply, Site, redirect

DELAY = 0.2
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
HOMES = ["http://weir.example/", "http://mill.example/", "http://host.example/a/", "http://host.example/b/"]
CALLER = f"""
import json, sys
from seedloft.flows.launch import run_pipeline
print(json.dumps(run_pipeline(sys.argv[1], delay={DELAY}).failures))
"""
TABLES = {
    "blog_posts": "* EXCLUDE (fetched_at, warc_file, warc_offset, record_id)",
    "blog_comments": "* EXCLUDE (warc_file, warc_offset, record_id)",
    "blogs": "* EXCLUDE (harvested_at)",
    "blog_misses": "*",
    "captures": "DISTINCT url, status, payload_digest",
}


def publish(web):
    """Blogs that share a host, and a host of pictures that other hosts redirect to."""
    blogs = [Blog(web, home, posts=6) for home in HOMES]
    for number, blog in enumerate(blogs):
        blog.head += '<link rel="stylesheet" href="/style.css">'
        blog.entries[1].comments = [("Odile", "The heron was there again this morning.")]
        for entry in blog.entries[:3]:
            picture = f"http://pictures.example/{number}-{entry.slug}"
            entry.body += f'<p><img src="{picture}.png"><img src="{blog.home}{entry.slug}.png"></p>'
            web.pages[f"{blog.home}{entry.slug}.png"] = redirect(f"{picture}-moved.png")
        blog.publish()
        style = Reply("@font-face { src: url(http://fonts.example/a.woff) }", content_type="text/css")
        web.pages[f"http://{bare_host(blog.home)}/style.css"] = style
    web.fallback = lambda asked: Reply(asked.path, 200 if asked.path.endswith((".png", ".woff")) else 404)
    return blogs


@pytest.fixture(scope="module")
def site():
    """The workers' proxy, which must last as long as they do."""
    with Site() as server:
        yield server


@pytest.fixture(scope="module")
def dask(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    with Prefect(folder / "unused", folder, HTTP_PROXY=site.origin, HTTPS_PROXY=site.origin) as processes:
        port = free_port()
        processes.start("-m", "distributed.cli.dask_scheduler", "--port", port, *LOOPBACK, output=DEVNULL)
        yield processes, f"tcp://127.0.0.1:{port}"


@pytest.fixture
def cluster(dask):
    """The scheduler's address and two workers. One that a test has killed is replaced."""
    processes, address = dask
    workers = [worker for worker in processes.processes[1:] if worker.poll() is None]
    options = [address, *LOOPBACK, "--nthreads", 1, "--no-nanny", "--local-directory", processes.folder]
    while len(workers) < 2:
        workers.append(processes.start("-m", "distributed.cli.dask_worker", *options, output=DEVNULL))
    with Client(address, timeout=200, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=200)
    return address, workers


def test_a_harvest_that_loses_a_worker_is_polite_and_ends_as_a_local_one(joined, cluster, web, tmp_path):
    address, workers = cluster
    blogs = publish(web)
    settings = {"blogs": [*HOMES, "http://no-blog.example/"], "fetch__cluster": address}
    local = new_collection(tmp_path / "local", **settings)
    expected = harvest(local)
    assert expected.counts["posts"] == 24

    def kill_one_when_all_are_at_work(page):
        def respond(_request):
            joined.wait_for(lambda: all(f"{home}feed/" in web.asked for home in HOMES[:3]))
            if any(set(blog.urls[:3]) <= set(web.asked) for blog in blogs):
                workers[0].kill()
            return page

        return respond

    for blog in blogs:
        web.pages |= {url: kill_one_when_all_are_at_work(web.pages[url]) for url in blog.urls}
    web.hits.clear()
    shared = new_collection(tmp_path / "shared", **settings)
    output, noise = joined.start("-c", CALLER, shared).communicate(timeout=900)
    assert output, noise

    assert workers[0].poll() is not None and workers[1].poll() is None
    [failure] = json.loads(output)
    assert "no-blog.example" in failure
    for table, columns in TABLES.items():
        query = f"SELECT {columns} FROM {table} ORDER BY ALL"
        assert sql(shared, query) == sql(local, query), table
    assert not verify(shared).failures

    captured = Counter(column(shared, "SELECT url FROM captures WHERE url NOT LIKE '%/robots.txt'"))
    assert max(captured.values()) == 1
    times = defaultdict(list)
    for hit in web.hits:
        times[bare_host(hit.target)].append(hit.at)
    assert min(later - at for each in times.values() for at, later in pairwise(each)) >= DELAY

    joined.wait_for(lambda: ("Harvest the blogs", "FAILED") in joined.states("task_run"))
    batches = joined.query("SELECT name, state_type, run_count FROM task_run WHERE name LIKE 'Harvest %.%'")
    assert sorted(count for _, _, count in batches) == [1, 2]
    assert sorted(state for _, state, _ in batches) == ["COMPLETED", "FAILED"]
    assert any(
        failure[:40] in data for (data,) in joined.query("SELECT data FROM artifact WHERE type = 'table'")
    )


def test_a_worker_renders_a_blog_with_the_curators_login(
    joined, cluster, dask, members_blog, browser, tmp_path
):
    settings = {"fetch__cluster": cluster[0], "fetch__browser": browser}
    collection = new_collection(
        tmp_path / "c", blogs=[members_blog.home], fetch__cookies=str(members_blog.cookies), **settings
    )
    # The flow's own process has no working proxy, so only a worker can have fetched the blog.
    with Site() as nowhere:
        flow = joined.start("-c", CALLER, collection, http_proxy=nowhere.origin, HTTP_PROXY=nowhere.origin)
        output, noise = flow.communicate(timeout=900)
    assert output == "[]\n", output + noise
    assert column(collection, "SELECT title FROM blog_posts ORDER BY 1") == members_blog.titles
    assert not members_blog.secret_is_in(collection, joined.home, dask[0].folder)
    assert [psutil.Process(worker.pid).children() for worker in cluster[1]] == [[], []]


def test_workers_stop_when_the_flow_is_killed(joined, cluster, web, browser, chromiums_of, tmp_path):
    web.hits.clear()
    blog = Blog(web, "http://long.example/", posts=300)
    collection = new_collection(
        tmp_path / "c", blogs=[blog.home], fetch__cluster=cluster[0], fetch__browser=browser
    )
    flow = joined.start("-c", CALLER, collection)
    joined.wait_for(lambda: blog.urls[0] in web.asked)
    browsers = chromiums_of(*cluster[1])
    flow.kill()
    joined.wait_for(browsers.have_ended)
    joined.wait_for(lambda: list((collection / "warc").glob("*.warc.gz")))
    assert len(web.hits) < 100
