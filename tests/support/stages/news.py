"""A few news articles, as seeds."""

from seedloft.curate.exports import seed_rows

FLOOD, CAKE, DEAD = (f"http://news.example/2024/{name}" for name in ("story-one", "story-two", "story-three"))
SHORT = "http://sho.example/x7Q"


def article(title, more=""):
    return f"<title>{title}</title><article><h1>{title}</h1><p>{f'{title} today. ' * 40}</p>{more}</article>"


def ranked(collection, field="url", **selection):
    return [row[field] for row in seed_rows(collection, **selection)]
