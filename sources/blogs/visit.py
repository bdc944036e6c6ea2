"""What one response from a blog means: a post, a page, a move or a miss, and where it leads. No I/O."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from ...core.models.blogs import FeedEntry
from ...core.models.captures import Fetch
from ...core.models.harvests import SOFT_404, BlogPage, PageState, PostFlag, Route
from ...core.notices import is_outage_notice
from ...core.urls.identity import page_key
from ...extract.html.document import Document
from ...extract.html.links import hrefs, page_links
from ...extract.pages.interstitials import Interstitial, says_down, says_not_found
from ...extract.pages.text import visible_text
from ...extract.pages.walls import find_wall, leads_to_wall, notice_digest
from ...fetch.responses import Response
from ..requisites import requisites_of
from ..web_archives.faults import was_missing
from .exploring.following import LinkFollower
from .frontier import Frontier
from .locate import Located, front_page_is_notice, front_page_links
from .platforms import post_of_comment_page, with_full_sizes
from .readings import ON_AN_OUTAGE, LaterPage, PostReader, stamps_after
from .rechecks import MISSED_ON
from .repeated_notices import NOTICE, RepeatedNotices
from .scope import OUT_OF_SPAN, Bounds

_WAS_A_POST = (PageState.POST, PageState.GONE)
_TEMPORARY = (302, 303, 307)
_NOTICE = "a notice stands in its place"


class Visitor:
    def __init__(
        self,
        site: Located,
        frontier: Frontier,
        reader: PostReader,
        bounds: Bounds,
        save: Callable[[Any], None],
        known_before: set[str],
        *,
        ignores_robots: Callable[[str], bool],
    ) -> None:
        self.links = LinkFollower(site, frontier, reader, known_before)
        self.traps = self.links.traps
        self.robots_tags: Counter[str] = Counter()  # of the pages that were read
        self._ignores_robots = ignores_robots
        self._scope, self._frontier, self._reader, self._bounds = site.scope, frontier, reader, bounds
        self._save = save
        self._home_key = page_key(site.scope.home)
        # Pages that are no posts, by fingerprint. Many sites serve their front page for any unknown URL.
        self._non_posts = {_fingerprint(site.home, hrefs(site.home)): site.home.url} if site.home else {}
        self._on_front_page = front_page_links(site)
        known = frontier.pages.values()
        self._moved_to: defaultdict[str, list[BlogPage]] = defaultdict(list)  # the posts that lead to a page
        self._notices = RepeatedNotices(known)
        has_posts = any(page.state == PageState.POST for page in known)
        self._front_is_notice = self._is_outage = has_posts and front_page_is_notice(site, known)
        self._is_down = site.home is not None and says_down(site.home)

    def take(
        self,
        page: BlogPage,
        response: Response,
        document: Document | None,
        entry: FeedEntry | None,
        later: Sequence[LaterPage] = (),
    ) -> None:
        title = told.title if (told := entry or page.entry) else None
        if response.redirects_to and not response.failure:
            self._moved(page, response.redirects_to, is_temporary=response.status in _TEMPORARY)
        elif document and (wall := find_wall(document, response.status or 0, title)):
            self._walled(page, wall)
            if wall == Interstitial.SCRIPT_ONLY and page.state not in _WAS_A_POST:
                self._save(
                    requisites_of(page.blog, document.url, document)
                )  # its scripts may be all there is
        elif self._is_down and response.status in (404, 410) and page.state == PageState.POST:
            self.missed(page, _NOTICE, flag=PostFlag.NOTICE)
        elif not response.ok or (document and response.record.truncated):
            self.missed(
                page, response.problem, for_good=response.status in (404, 410) or was_missing(response)
            )
        elif document is None:
            self._settle(page, PageState.PAGE, url=response.url, record_id=response.record.record_id)
        elif self._is_notice(page, document, entry):
            self.missed(page, _NOTICE, flag=PostFlag.NOTICE)
        elif says_not_found(document):
            if page.state == PageState.POST and (self._is_down or _names_maintenance(document)):
                self.missed(page, _NOTICE, flag=PostFlag.NOTICE)
            else:
                self.missed(page, f"{SOFT_404}: the page says that it was not found", for_good=True)
        else:
            self._read(page, response.record, document, entry or page.entry, later)

    def missed(
        self, page: BlogPage, reason: str, *, for_good: bool = False, flag: PostFlag | None = None
    ) -> None:
        self.traps.note_fruitless(page.url)
        first = self._frontier.pages.get(page.part_of or "")
        if for_good and page.state == PageState.PAGE and first and first.state == PageState.GONE:
            self._frontier.update(page, due=False)  # it is kept with the rest of its deleted post
        elif for_good and page.state in _WAS_A_POST:
            self._settle(page, PageState.GONE, reason=reason)
        elif page.state in _WAS_A_POST or (flag and page.state == PageState.PAGE):
            # Keep the earlier reading. A flagged post becomes due, even if fetched only to check the rules.
            self._frontier.update(
                page, reason=reason, flag=flag, due=page.due or bool(flag), interstitial=None
            )
        else:
            self._settle(page, PageState.FAILED, reason=reason, lost=for_good)

    def _settle(self, page: BlogPage, state: PageState, **changes: Any) -> None:
        cleared = {"due": False, "reason": None, "moved_to": None, "lost": False, "flag": None}
        self._frontier.update(page, **{"state": state, "interstitial": None, **cleared, **changes})

    def _walled(self, page: BlogPage, wall: Interstitial) -> None:
        self.missed(page, f"blocked by a {wall}", flag=PostFlag.WALL)
        self._frontier.update(page, interstitial=wall)
        if wall != Interstitial.SCRIPT_ONLY and not (page.listed or page.post_shaped):
            for other in self._moved_to.pop(page.page_key, ()):
                self._settle(other, PageState.FAILED, reason=f"blocked by a {wall}", interstitial=wall)

    def _is_repeated(self, page: BlogPage, shown: str) -> bool:
        """Whether enough posts have shown the same for it to be a wall. If so, all of them are missed."""
        hidden, wall = self._notices.hidden_by(shown, page), Interstitial.REPEATED
        for other in (self._frontier.pages[each.page_key] for each in hidden):
            stamps = {**other.stamps, NOTICE: shown, MISSED_ON: other.record_id or ""}
            self._settle(
                other, PageState.FAILED, reason=f"blocked by a {wall}", interstitial=wall, stamps=stamps
            )
        return bool(hidden)

    def _is_notice(self, page: BlogPage, document: Document, entry: FeedEntry | None) -> bool:
        if page.page_key == self._home_key:
            return self._front_is_notice
        if ON_AN_OUTAGE in page.stamps:
            return False
        # On a first visit, a page that tells of an outage may be a short post about one.
        has_shown_more = page.state in (PageState.PAGE, *_WAS_A_POST)
        if not (has_shown_more or self._is_outage) or (entry and is_outage_notice(entry.title or "")):
            return False
        return says_down(document)

    def _hidden(self, page: BlogPage, reason: str, *, by_front_page: bool) -> None:
        """A redirect or a copy hides the page. The post was deleted, unless the blog seems to be down."""
        if page.state == PageState.POST and by_front_page:
            linked = filter(None, map(self._frontier.pages.get, self._on_front_page))
            if not any(other.listed or other.state == PageState.POST for other in linked):
                self._front_is_notice = self._is_outage = True
            self._is_outage |= self._frontier.is_in_feed(page) or page.page_key in self._on_front_page
        if self._is_outage or (page.state == PageState.POST and not by_front_page):
            self.missed(page, _NOTICE, flag=PostFlag.NOTICE)
        else:
            self.missed(page, reason, for_good=True)

    def _redirects_to_wall(self, page: BlogPage, location: str, *, is_post_like: bool) -> bool:
        """If it does, the page is missed."""
        if (is_post_like or Route.SITEMAP in page.routes) and leads_to_wall(page.url, location):
            self._walled(page, Interstitial.REDIRECT)
            return True
        may_be_wall = self._notices.may_hide_post(page) and not self._notices.has_other_posts(location)
        return may_be_wall and self._is_repeated(page, location)

    def _moved(self, page: BlogPage, location: str, *, is_temporary: bool) -> None:
        is_post_like = page.listed or page.post_shaped or page.state in _WAS_A_POST
        if is_temporary and self._redirects_to_wall(page, location, is_post_like=is_post_like):
            return
        target = self._scope.own(location)
        landing = self._frontier.link(target) if target and self.links.own_page(target) else None
        was_post = page.listed or page.state in _WAS_A_POST
        is_home = landing is not None and landing.page_key == self._home_key
        is_no_post = landing is None or is_home or (page.post_shaped and not landing.post_shaped)
        is_new = is_post_like and page.state not in _WAS_A_POST
        if is_new and landing and not (landing.listed or landing.post_shaped):
            if landing.interstitial not in (None, Interstitial.SCRIPT_ONLY):
                self._walled(page, Interstitial(landing.interstitial))
                return
            self._moved_to[landing.page_key].append(page)
        if was_post and is_no_post and (is_temporary or is_home or self._is_outage):
            self._hidden(page, f"redirects to {location}", by_front_page=is_home)
            return
        if target is None or landing is None or (was_post and is_no_post):
            self.missed(page, f"redirects to {location}", for_good=True)
            return
        for route in page.routes:
            self._frontier.offer(target, route, listed=page.listed, entry=landing.entry or page.entry)
        # The views treat this flag as a passing notice if the target turns out not to be the same post.
        is_passing = (was_post or page.flag) and (is_temporary or self._is_outage)
        notice = {"flag": PostFlag.NOTICE, "reason": _NOTICE} if is_passing else {}
        self._settle(page, PageState.MOVED, moved_to=landing.page_key, **notice)

    def _read(
        self,
        page: BlogPage,
        record: Fetch,
        document: Document,
        entry: FeedEntry | None,
        later: Sequence[LaterPage],
    ) -> None:
        written = hrefs(document)
        fingerprint = _fingerprint(document, written)
        read = {"url": document.url, "record_id": record.record_id}
        twin = self._non_posts.get(fingerprint)
        twin = twin if twin and self.links.is_copy(document, twin) else None
        may_hide_post = self._notices.may_hide_post(page) and not page.part_of
        shown = notice_digest(document, entry and entry.title) if may_hide_post else None
        if shown and not self._is_ordinary(page, document, shown, twin) and self._is_repeated(page, shown):
            return
        if twin and page_key(twin) != page.page_key:  # a copy's relative links could lead on without end
            self._repeat(page, twin, read)
            return
        was_post = page.state in _WAS_A_POST
        reading = (
            None
            if page.part_of
            else self._reader.of_page(page, record, document, entry, was_post=was_post, later=later)
        )
        tags = [] if self._ignores_robots(record.url) else (record.robots or "").split()
        self.robots_tags.update(tags)
        links = [] if "nofollow" in tags else page_links(document, written)
        enclosures = entry.enclosures if entry else ()
        requisites = requisites_of(page.blog, document.url, document, links, enclosures)
        self.links.follow(page, document, reading, links, requisites.needs)
        if reading and page.state not in _WAS_A_POST and not self._bounds.spans(reading.post.published):
            self._settle(page, PageState.SKIPPED, reason=OUT_OF_SPAN)
            return
        self._save(with_full_sizes(requisites, reading.full_sizes) if reading else requisites)
        standing = None if reading or was_post else self._reader.of_standing_page(page, record, document)
        stamps = stamps_after(self._frontier.pages[page.page_key], document, reading or standing)
        if reading:
            self._save(reading)
            self._notices.note_post(shown)
            lacks_page = any(each.record is None for each in later)
            self._settle(page, PageState.POST, due=lacks_page, stamps=stamps, **read)
            # The feed's link may have added a query to the post's URL.
            if page.entry and page.page_key.startswith(f"{reading.post_key}?"):
                self._frontier.offer(reading.post.url, Route.FEED, listed=True, entry=page.entry)
        elif page.state in _WAS_A_POST and post_of_comment_page(page.url):
            self._settle(page, PageState.GONE, reason="the page has no comments any more", **read)
        elif page.state in _WAS_A_POST:
            self.missed(page, _NOTICE, flag=PostFlag.NOTICE)
        else:
            if standing:
                self._save(standing)
            if not page.part_of:
                self._non_posts.setdefault(fingerprint, document.url)
            self._settle(page, PageState.PAGE, stamps=stamps, **read)

    def _is_ordinary(self, page: BlogPage, document: Document, shown: str, twin: str | None) -> bool:
        """On a blog that shows posts, a repeat may be a soft 404, or a post that was published again."""
        if not self._notices.has_other_posts(shown):
            return False
        return bool(twin) or not page.listed or self._reader.has_posts_layout(document)

    def _repeat(self, page: BlogPage, twin: str, read: dict[str, str]) -> None:
        reason = f"{SOFT_404} or a copy: the same page as {twin}"
        if page.listed or page.state in _WAS_A_POST:
            self._hidden(page, reason, by_front_page=page_key(twin) == self._home_key)
        else:
            self.traps.note_fruitless(page.url)
            self._settle(page, PageState.PAGE, reason=reason, **read)


def _names_maintenance(document: Document) -> bool:
    """It takes the word "maintenance", since error pages say "try again later" too."""
    paragraphs = (node.text() for node in document.tree.css("p"))
    return any(is_outage_notice(text) and "maintenance" in text.lower() for text in paragraphs)


def _fingerprint(document: Document, links_as_written: list[str]) -> int:
    if document.is_rendered:  # such a site often has one title, and the same menus on every page
        return hash((visible_text(document), *links_as_written))
    if not links_as_written:
        return hash(document.source)
    title = document.tree.css_first("title")
    return hash((title and title.text(), *links_as_written))
