"""A collection and the web that it was made from, kept so that other tests can start from them."""

import shutil
from copy import deepcopy


class Snapshot:
    """`made` is anything else that the tests need, such as a Blog. Each gets a copy of it."""

    def __init__(self, place, collection, web, made):
        self._folder = shutil.copytree(collection, place / "c")
        self._web = web
        self._state = deepcopy((web.pages, web.hits, made), {id(web): web})

    def restore(self, collection, web):
        shutil.rmtree(collection)
        shutil.copytree(self._folder, collection)
        web.pages, web.hits, made = deepcopy(self._state, {id(self._web): web})
        return made
