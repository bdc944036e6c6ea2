"""A made-up web archive."""

import re

from support.server import Reply, redirect

ARCHIVE = "http://archive.example/web"
DATES = {"20231115000000": "Wed, 15 Nov 2023 00:00:00 GMT", "20200101000000": "Wed, 01 Jan 2020 00:00:00 GMT"}


def be_an_archive(web, copies):
    """`copies` maps a URL to its replies by timestamp. Like the Wayback Machine, go to the nearest."""

    def respond(handler):
        asked = re.fullmatch(rf"{ARCHIVE}/(\d+)id_/(.+)", handler.path)
        if not (held := asked and copies.get(asked[2])):
            return Reply("<title>Not found</title>", 404)
        nearest = min(held, key=lambda stamp: abs(int(stamp) - int(asked[1])))
        if nearest != asked[1]:
            return redirect(f"/web/{nearest}id_/{asked[2]}", 302)
        held[nearest].headers["Memento-Datetime"] = DATES[nearest]
        return held[nearest]

    web.fallback = respond
