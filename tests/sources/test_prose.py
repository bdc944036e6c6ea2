"""Bare URLs in prose of many scripts are read alike in lists and on every platform."""

import re
from html import escape
from urllib.parse import quote, unquote

import pytest

from seedloft.sources.lists.url_lists import listed_urls
from seedloft.sources.social.platforms import bluesky, hn, twitter
from seedloft.sources.social.platforms.reddit import posts

A, B = "http://maps.example/flood", "https://shelters.example/list?id=4"
WIKI = "https://zh.wikipedia.org/wiki"
TO_NEXT_SPACE = re.compile(r"https?://\S+")

SENTENCES = [
    ("地图在这里：{}，请大家转发。另见（{}）。", A, B),
    ("地图：{}！避难所：{}？", A, B),
    ("见{}、{}；谢谢", A, B),
    ("请看{}和{}了解详情", A, B),
    ("请看{}和{}", f"{A}/", B),
    ("地图 {}请大家转发", A),
    ("官网是{}欢迎访问", "http://maps.example"),
    ("{}是最新的通知", f"{A}.html"),
    ("看{},很有用.还有{}(中文)", A, B),
    ("资料【{}】《{}》", A, B),
    ("地图{}（每日更新）", A),
    ("地图：{}：很有用", A),
    ("地图(见{})很有用", A),
    ("太好了{}👍👍", A),
    ("地図はこちら→{}をご覧ください。避難所は「{}」です。", A, B),
    ("詳しくは {}から", f"{A}/"),
    ("地図{}～避難所{}．", A, B),
    ("지도는 {}에서 보세요. 대피소는 {}입니다.", A, B),
    ("지도({})를 보세요", A),
    ("الخريطة هنا {}، وانظر أيضا {}؟", A, B),
    ("نقشه \u202a{}\u202c و{}؛ ممنون", A, B),
    ("نقشہ یہاں ہے {}۔", A),
    ("नक्शा यहाँ है {}। धन्यवाद", A),
    ("ดูแผนที่ที่{}ได้เลยครับ", A),
    ("Карта: «{}», список {},спасибо", A, B),
    ("Статья {} и «{}»", "https://ru.wikipedia.org/wiki/Шаттл_«Челленджер»", f"{WIKI}/Паводок"),
    ("The map is at {}—and it is new", A),
    ("条目：{}，另见{}。", f"{WIKI}/洪水", f"{WIKI}/2021年河南水灾"),
    ("见（{}）和{}。", f"{WIKI}/长江_(消歧义)", f"{WIKI}/COVID-19疫情"),
    ("见{}，谢谢", f"{WIKI}/星際大戰：原力覺醒"),
    ("見て：{}。", "https://ja.wikipedia.org/wiki/ジョン・F・ケネディ"),
    ("資料は{}、以上", "https://city.example/files/【重要】避難所（1）.pdf"),
    ("انظر {}، شكرا", "https://ar.wikipedia.org/wiki/فلينت،_ميشيغان"),
    ("搜索{}，就有", "https://find.example/?q=flood洪水"),
    ("博客{}。", "https://blog.example/2020/python入门/index.html"),
]
WHOLE = [
    "https://blog.example/python入门",
    "https://blog.example/tag/洪水",
    "https://blog.example/KBS뉴스",
    "https://blog.example/为什么？",
    "https://blog.example/资料（一）",
    f"{WIKI}/《红楼梦》",
    f"{WIKI}/Category:洪水",
    "https://blog.example/the-flood-🌊-again",
    "https://news.example/لماذا،-الفيضان؟",
    "https://en.wikipedia.org/wiki/Nanaimo—Ladysmith",
    "https://www.abc.中国/",
    "https://例え.jp/人々",
    "https://www.abc中文.com/",
    "https://fa.wikipedia.org/wiki/سیل\u200cها",
    "https://en.wikipedia.org/wiki/Michelson–Morley_experiment",
    "https://fr.wikipedia.org/wiki/L’Aquila",
    f"{WIKI}/%E6%B4%AA%EF%BC%8C%E6%B0%B4",
]


def in_list(text):
    return [listed.address for listed in listed_urls(text, pytest.fail)]


def in_markdown(text):
    return [link.url for link in posts.comment({"id": "c", "link_id": "t3_a", "body": text}).links]


def in_reddits_html(text):
    html = TO_NEXT_SPACE.sub(lambda run: f'<a href="{quote(run[0], ":/?=%(),")}">{run[0]}</a>', escape(text))
    comment = posts.comment({"id": "c", "link_id": "t3_a", "body": text, "body_html": f"<p>{html}</p>"})
    return [link.url for link in comment.links]


def on_hacker_news(text):
    def linked(run):
        return f'<a href="{run[0]}">{run[0][:30]}{"..." * (len(run[0]) > 30)}</a>'

    hit = {"objectID": "2", "created_at_i": 5, "comment_text": TO_NEXT_SPACE.sub(linked, escape(text))}
    return [link.url for link in hn.read({"hits": [hit]}, True).posts[0].links]


def on_bluesky(text):
    """Its app makes a link only of a URL that follows a space."""
    facets = [
        {"index": {"byteStart": run.start(), "byteEnd": run.end()}, "features": [{"uri": run[0].decode()}]}
        for run in re.finditer(rb"(?<![^ (])https?://[^ ]+", text.encode())
    ]
    view = {"uri": "at://did:plc:a/app.bsky.feed.post/1", "record": {"text": text, "facets": facets}}
    return [link.url for link in bluesky.read({"posts": [view]}, True).posts[0].links]


def in_a_tweet(text):
    tweet = {"id_str": "1", "full_text": text, "user": {"screen_name": "ann"}, "entities": {}}
    return [link.url for link in twitter.read(tweet, True).posts[0].links]


READERS = [in_list, in_markdown, in_reddits_html, on_hacker_news, on_bluesky, in_a_tweet]


@pytest.mark.parametrize("read", READERS)
def test_a_url_ends_where_its_sentence_goes_on(read):
    found = {words: list(map(unquote, read(words.format(*urls)))) for words, *urls in SENTENCES}
    assert found == {words: urls for words, *urls in SENTENCES}


@pytest.mark.parametrize("read", READERS)
def test_a_url_keeps_its_own_letters_and_marks(read):
    assert [unquote(*read(url)) for url in WHOLE] == list(map(unquote, WHOLE))


@pytest.mark.parametrize("read", [in_list, in_markdown])
def test_urls_with_no_scheme(read):
    found = read("见www.maps.example/flood，另见：www.shelters.example。")
    assert [url.removeprefix("http://") for url in found] == [
        "www.maps.example/flood",
        "www.shelters.example",
    ]


def test_each_url_of_a_run_has_its_own_sentence():
    text = f"地图：{A}。避难所：{B}。"
    comment = {"id": "c", "link_id": "t3_a", "body_html": f'地图：<a href="{text[3:]}">{text[3:]}</a>'}
    links = posts.comment(comment).links
    assert [(link.anchor, link.context) for link in links] == [(A, f"地图：{A}。"), (B, f"避难所：{B}。")]


def test_code_and_links_with_words_of_their_own_are_left_alone():
    assert in_markdown(f"代码`见{B}`，[地图]({A}，二)") == [f"{A}，二"]
