"""Teaching by clicks, in a real Chromium."""

from playwright.sync_api import expect

from seedloft.stages.harvest import harvest
from support.blogs import Blog, prose
from support.collections import sql
from support.notebook import notebook, review_server
from support.server import Reply, Site

PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" width="600" height="70">
    <path d="M0 70V30Q150 0 300 30T600 30V70z" fill="#69a"/></svg>"""
STYLE = """body { font: 17px/1.5 Georgia, serif; max-width: 38rem; margin: 1.5rem auto; background: #fbf8f1 }
    .headline { color: rgb(20, 70, 110) } .by { color: #666 } header a { font-variant: small-caps }"""


class Restless(Blog):
    """It has no feed and a misleading title, and its pages do all they can to reach `outside`."""

    outside = ""

    def page(self, entry):
        there = self.outside
        self.head = (
            f'<link rel=stylesheet href="{self.home}style.css"><link rel=stylesheet href="{there}/a.css">'
            f'<link rel=prefetch href="{there}/next"><meta property="og:title" content="Notes from the weir">'
            f'<script>top.ran = 1; fetch("{there}/told")</script><script src="{self.home}run.js"></script>'
            f"<style>@import '{there}/b.css'; main {{ background: url({there}/c.png) }}</style>"
        )
        self.sidebar = (
            f'<img src="{there}/d.png" onerror="top.ran = 1"><iframe src="{there}/frame"></iframe>'
            f'<a href="{there}/away" onclick="top.ran = 1">Elsewhere</a>'
        )
        return super().page(entry).replace("<main>", f'<main><img class=wave src="{self.home}wave.svg">')

    def publish(self):
        super().publish()
        del self.web.pages[f"{self.home}feed/"]
        self.web.pages |= {
            f"{self.home}style.css": Reply(STYLE, content_type="text/css"),
            f"{self.home}run.js": Reply("top.ran = 1", content_type="text/javascript"),
            f"{self.home}wave.svg": Reply(PICTURE, content_type="image/svg+xml"),
        }


def test_a_curator_teaches_by_clicks_on_a_page_that_does_nothing(web, tmp_path):
    with Site() as outside:
        blog = Restless(web, posts=0)
        blog.outside = outside.origin
        for _ in range(6):
            blog.write()
        blog.publish()
        harvest(tmp_path, [blog.home], delay=0)
        web.hits.clear()
        outside.hits.clear()
        # A server of its own, which inherits the HTTP proxy, so that `web` would see any request of its.
        with review_server(tmp_path) as server, notebook(server) as page:
            page.get_by_role("tab", name="Teach").click()
            frame, preview = page.frame_locator(".stage iframe"), page.locator(".preview")
            settled = page.locator(".room[aria-busy=false]")
            expect(frame.locator(".headline")).to_have_css("color", "rgb(20, 70, 110)")
            expect(frame.locator(".wave")).to_have_js_property("naturalWidth", 600)
            settled.wait_for()
            frame.locator(".headline").click()
            frame.locator(".story p").last.click()
            expect(preview).to_contain_text("Tried on 5 other pages: found title on 5 and body on 5.")
            expect(frame.locator("[data-read]")).to_have_class(["headline", "story"])
            expect(preview).to_contain_text(blog.entries[3].title)

            page.get_by_role("button", name=blog.urls[3]).click()
            expect(frame.locator(".headline[data-read]")).to_have_text(blog.entries[3].title)
            page.get_by_role("button", name="Back to your example").click()
            expect(frame.locator(".headline[data-read]")).to_have_text(blog.entries[0].title)
            page.get_by_role("button", name="Wider").click()
            expect(frame.locator(".post")).to_have_attribute("data-read", "")
            frame.locator(".story p").first.click()
            expect(frame.locator(".story")).to_have_attribute("data-read", "")

            page.get_by_label("Name of another field").fill("signed")
            page.keyboard.press("Enter")
            frame.get_by_text("Elsewhere").click()
            expect(page.get_by_label("Text of the signed")).to_have_value("Elsewhere")
            page.get_by_label("Text of the signed").fill("Inez Marlow")
            page.keyboard.press("Enter")
            expect(page.get_by_role("status")).to_contain_text("The nearest text is “Ines Marlow”")
            frame.locator(".who").click()
            expect(page.get_by_label("Text of the signed")).to_have_value("Ines Marlow")

            page.get_by_role("tab", name="History").click()
            page.get_by_role("tab", name="Teach").click()
            expect(frame.locator("[data-read]")).to_have_count(3)
            page.get_by_role("button", name="Save and extract again").click()
            expect(page.get_by_role("status")).to_contain_text("have been read again")
            assert page.evaluate("window.ran") is None
        assert (web.asked, outside.asked) == ([], [])
    read = sql(
        tmp_path, "SELECT title, text, fields ->> 'signed', sources.title, sources.body FROM blog_posts"
    )
    assert sorted(read) == sorted(
        (
            entry.title,
            f"{prose(entry.number)}\n\n{prose(-entry.number - 1)}",
            "Ines Marlow",
            "taught",
            "taught",
        )
        for entry in blog.entries
    )
