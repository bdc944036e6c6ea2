"""Using one live source directly, against a stand-in on the `secure_web` fixture."""

import os
import tempfile
from pathlib import Path

from seedloft.core.models.social import Window
from seedloft.core.settings import CollectSettings, FetchSettings
from seedloft.fetch.api import LONGEST_API_WAIT, Api
from seedloft.fetch.client import Client, run_to_end
from seedloft.sources.social.base import Coverage, Session
from seedloft.sources.social.registry import platform_named


class Using:
    def __init__(self, name, communities=(), **settings):
        self.platform, self.settings, self.notes = platform_named(name), CollectSettings(**settings), []
        self.coverage, self.communities = Coverage(), communities

    def run(self, use):
        async def in_session(scratch):
            client = Client(FetchSettings(delay=0), Path(scratch), LONGEST_API_WAIT)
            session = Session(
                api=Api(client),
                settings=self.settings,
                user_agent="test",
                server=self.platform.server_in(self.settings),
                secrets=self.platform.secrets_in(os.environ),
                note=self.notes.append,
                coverage=self.coverage,
                communities=lambda: self.communities,
            )
            try:
                return await use(self.platform.source_class()(session))
            finally:
                await client.close()

        with tempfile.TemporaryDirectory() as scratch:
            return run_to_end(in_session(scratch))

    def thread(self, url):
        return self.run(lambda source: source.thread(url))

    def search(self, query, **window):
        async def hits(source):
            return [post async for post in source.search(query, Window(**{"limit": 100, **window}))]

        self.coverage.clear()
        return self.run(hits)

    def posts_linking(self, url, limit=10):
        async def hits(source):
            return [post async for post in source.posts_linking(url, limit)]

        return self.run(hits)
