import pytest

from seedloft.core.models.social import Link, Post, PostKind
from seedloft.sources.social.noise import marked

PAGE = "https://a.example/x"


def post(kind=PostKind.REPLY, **fields):
    return marked(Post(id="a:1", platform="a", kind=kind, thread_id="a:0", **fields))


@pytest.mark.parametrize(
    "name",
    [
        *("AutoModerator", "RemindMeBot", "autotldr", "image_linker_bot", "news-ModTeam", "autowikibot"),
        *("WikiTextBot2", "BBCbot", "news_bot@a.example", "quake-bot.bsky.social"),
    ],
)
def test_bots_by_name(name):
    assert post(author=name).boilerplate


@pytest.mark.parametrize(
    "name",
    ["Talbot", "john_talbot", "TALBOT", "abbot99", "JoBotha", "the_bottle", "not_a_bot", "jo@my-bot.example"],
)
def test_people_are_not_bots(name):
    assert not post(author=name).boilerplate


@pytest.mark.parametrize(
    ("text", "is_bot"),
    [
        ("Removed.\n\n*I am a bot, and this action was performed automatically.*", True),
        ("Summary\n\n^^I'm ^^a ^^bot ^^| ^^FAQ", True),
        ("Beep boop I’m a bot.", True),
        ("You think I am a bot?", False),
        ("I am a botanist.", False),
        ("> I am a bot, and this action was performed automatically.\n\nThanks for nothing", False),
    ],
)
def test_bots_by_their_own_words(text, is_bot):
    assert post(text=text).boilerplate is is_bot


@pytest.mark.parametrize(
    ("link", "is_noise"),
    [
        (Link("https://media2.giphy.com/media/x/giphy.gif"), True),
        (Link("https://a.example/system/custom_emojis/1/cat.png"), True),
        (Link("https://www.reddit.com/message/compose/?to=/r/town"), True),
        (Link(PAGE, "Message the moderators"), True),
        (Link(PAGE, "Toot", "Sent from my phone using Toot"), True),
        (Link("https://a.example/radar.gif"), False),
        (Link("https://a.example/emoji/history"), False),
        (Link("https://notgiphy.com/x"), False),
        (Link(PAGE, "the new rules"), False),
    ],
)
def test_links(link, is_noise):
    assert post(links=(link,)).links[0].furniture is is_noise


@pytest.mark.parametrize(
    ("rule", "is_footer"), [("-- \n", True), ("---\n^^", True), ("---\nSources: ", False)]
)
def test_only_links_in_a_footer_are_noise(rule, is_footer):
    found = post(text=f"{PAGE}\n{rule}https://b.example/", links=(Link(PAGE), Link("https://b.example/")))
    assert [link.furniture for link in found.links] == [False, is_footer]


def test_a_megathread_is_no_boilerplate():
    links = tuple(Link(f"https://site{n}.example/") for n in range(10))
    assert not post(PostKind.ROOT, author="AutoModerator", links=links).boilerplate
    assert post(PostKind.ROOT, author="AutoModerator", links=links[:3]).boilerplate


def test_the_platforms_marks_stay_and_the_curators_links_get_none():
    assert post(author="ann", boilerplate=True).boilerplate
    assert not post(PostKind.LISTED, links=(Link("https://giphy.com/x"),)).links[0].furniture
