"""The preview card that a platform shows for one of a post's links."""

from dataclasses import replace

from ....core.models.social import Link


def with_card(links: list[Link], card: Link | None) -> list[Link]:
    """The card's title, which is its `context`, joins that of the same link in the text."""
    if card is None:
        return links
    if all(link.url != card.url for link in links):
        return [*links, card]
    return [titled(link, card.context) if link.url == card.url else link for link in links]


def titled(link: Link, title: str) -> Link:
    return link if title in link.context else replace(link, context=f"{title} {link.context}".strip())
