import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.requisites.scripts import found_in_script

SITE = "http://a.example/"


def needs(code, html=""):
    page = Document(f"{SITE}post/", html.encode())
    return " ".join(url.removeprefix(SITE) for url in found_in_script(f"{SITE}js/m.js", code, page).needs)


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ('import a, {b as c,\n d} from "./a"; import * as e from \'../b\'; import "/c"', "js/a b c"),
        (
            'import{a as b}from"./a";import*as c from"./b";export*from"./c";export{d}from"./d"',
            "js/a js/b js/c js/d",
        ),
        ('export * as a from "./a"; import b from "./b" with {type: "json"}', "js/a js/b"),
        (
            'import(/* a hint */ "./a").then(b); import(`./b`); import(`./${c}`); import("./" + d)',
            "js/a js/b",
        ),
        ('// import "./no"\n/* import "./no" */ a = \'import "./no"\'; b = `import "./no"`', ""),
        ('a = `${b({c: `}`})} import "./no" ${import("./a")}`; import("./b")', "js/a js/b"),
        ('a = /["`]/; b = c / 2; import("./a"); d = e / 3; return /\'/.test(f), import("./b")', "js/a js/b"),
        ('a.import("./no"); reimport("./no"); import "bare"; export default "./no"; export {a}; "./no"', ""),
        ('new Worker(new URL("w.js", import.meta.url)); new URL("./", import.meta.url)', "js/w.js"),
        (
            'new Worker("w.js"); new URL("no", base); importScripts("a.js", "b.js")',
            "post/w.js js/a.js js/b.js",
        ),
        (r'import ".\/\x61.js"', "js/a.js"),
    ],
)
def test_urls_in_scripts(code, names):
    assert needs(code) == names


def test_specifiers_go_through_the_pages_import_maps():
    html = """<script type=importmap>{"imports": {"a": "./a.js", "lib/": "/v1/", "/js/old.js": "/new.js",
        "unused": "/no.js", "b": "/no.js", "bad": 1}, "scopes": {"/js/": {"b": "/scoped.js"}}}</script>
        <script type=importmap>{"imports": {"a": "/no.js"}}</script><script type=importmap>[</script>"""
    code = 'import "a"; import "lib/x/y.js"; import "./old.js"; import "b"; import "bad"'
    assert needs(code, html) == "post/a.js v1/x/y.js new.js scoped.js"
