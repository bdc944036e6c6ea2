"""Tests that share their runs of a stage, each on a host of its own.

A harvest costs about ten times as much as one more blog in it. So a test that differs from others only in
its blog or its seed is written as a coroutine, which waits for the others wherever it needs a stage:

    runs = SharedRuns()

    @runs.test
    async def test_every_post_is_found(host):
        blog = host.blog()
        await host.harvest(blog.home)
        assert host.post_urls == blog.urls

The first test of the group runs all of them, and each then reports its own result.
"""

import types
from collections import ChainMap
from functools import cache

import pytest

from seedloft.core.progress import Outcome
from seedloft.curate.exports import post_rows
from seedloft.stages.harvest import harvest
from support.blogs import Blog
from support.collections import sql
from support.server import NOT_FOUND


class Host:
    """One test's part of the web and of the collection: all that has `name` in its URL.

    Like the `web` fixture, it has `pages`, `fallback`, `hits` and `asked`.
    """

    def __init__(self, name, collection, read):
        self.name, self.home, self.collection = name, f"http://{name}/", collection
        self.pages, self.fallback, self.hits = {}, NOT_FOUND, []
        self._read, self._blog_urls = read, ()

    @property
    def asked(self):
        return [hit.target for hit in self.hits]

    def other(self, label):
        """The home page of another site that belongs to this test."""
        return f"http://{label}-{self.name}/"

    def blog(self, **options):
        return Blog(self, self.home, **options)

    @types.coroutine
    def run(self, stage, *urls, **options):
        """Gives this test's part of the outcome of `stage(collection, urls, **options)`.

        Without `urls` the stage acts on the whole collection, once no test is waiting for another kind.
        """
        return (yield (stage, options), urls)

    def harvest(self, *urls, **options):
        """Without `urls`, those that this test last gave."""
        self._blog_urls = urls or self._blog_urls
        return self.run(harvest, *self._blog_urls, **options)

    def rows(self, export, by="url"):
        return [row for row in self._read(export) if self.name in row[by]]

    @property
    def posts(self):
        return self.rows(post_rows, by="blog")

    @property
    def post_urls(self):
        return [post["url"] for post in self.posts]

    def sql(self, query, by="blog"):
        """The rows of a plain SELECT whose column `by` is of this host."""
        rows = self._read(sql, query.replace("SELECT ", f"SELECT {by}, ", 1))
        return [row[1:] for row in rows if self.name in row[0]]

    def column(self, query, by="blog"):
        return [row[0] for row in self.sql(query, by)]


class SharedRuns:
    def __init__(self):
        self._cases, self._errors = [], None

    def test(self, function):
        self._cases.append((function, ()))

        def test(request):
            self._report((function, ()), request)

        return test

    def each(self, *values):
        """As `test`, with a host and a test id for each of `values`."""

        def register(function):
            self._cases += [(function, (value,)) for value in values]

            @pytest.mark.parametrize("value", values)
            def test(request, value):
                self._report((function, (value,)), request)

            return test

        return register

    def _report(self, case, request):
        if self._errors is None:
            request.getfixturevalue("no_retry_pauses")
            fixtures = map(request.getfixturevalue, ("collection", "web"))
            try:
                self._errors = self._run(*fixtures)
            except Exception as error:  # a stage raised it, so every test fails without another try
                self._errors = dict.fromkeys(self._cases, error)
        if error := self._errors[case]:
            raise error

    def _run(self, collection, web):
        """Returns each case's exception, or None if it passed."""
        read = cache(lambda reader, *query: list(reader(collection, *query)))
        hosts = {case: Host(f"weir{n:02}.example", collection, read) for n, case in enumerate(self._cases)}
        tests = {case: case[0](host, *case[1]) for case, host in hosts.items()}
        web.pages = ChainMap(*(host.pages for host in hosts.values()))
        web.fallback = lambda handler: _fallback(hosts.values(), handler)
        errors, waiting = {}, {}

        def resume(case, outcome=None):
            try:
                waiting[case] = tests[case].send(outcome)
            except (Exception, pytest.fail.Exception) as end:
                errors[case] = None if isinstance(end, StopIteration) else end
                waiting.pop(case, None)

        for case in tests:
            resume(case)
        while waiting:
            step, _ = min(waiting.values(), key=lambda wanted: not wanted[1])
            joining = {case: urls for case, (wanted, urls) in waiting.items() if wanted == step}
            urls, (stage, options) = [url for urls in joining.values() for url in urls], step
            web.hits.clear()
            outcome = stage(collection, urls, **options) if urls else stage(collection, **options)
            read.cache_clear()
            for host in hosts.values():
                host.hits += [hit for hit in web.hits if host.name in hit.target]
            for case in joining:
                resume(case, _part_of(outcome, hosts[case], hosts.values()))
        return errors


def _fallback(hosts, handler):
    page = next((host.fallback for host in hosts if host.name in handler.path), NOT_FOUND)
    return page(handler) if callable(page) else page


def _part_of(outcome, host, hosts):
    """The events that name `host`, and those that name none of `hosts`."""

    def concerns_it(event):
        named = [one for one in hosts if one.name in " ".join(event.lines)]
        return host in named or not named

    return Outcome().extend(filter(concerns_it, outcome.events))
