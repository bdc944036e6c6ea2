"""How well seeds are ranked, judged by relevance labels.

    python benchmarks/ranking.py TOPICS_FOLDER COLLECTION...

Each folder in TOPICS_FOLDER holds topic.txt and labels.jsonl.gz, whose lines have `url` and `relevant`.
Each COLLECTION is already scored and has one of those topics. It is ranked afresh, in memory, by the default
profile and the topic's words alone; its own settings and decisions are left out. Only the table of the varied
order has any variety.
"""

import argparse
import gzip
import json
import math
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from urllib.parse import parse_qsl, unquote, urlsplit

from seedloft.core.models.seeds import Candidate, SeedScore, TopicSpec
from seedloft.quality.geo.event_place import place_in_topic
from seedloft.quality.ranking.order import rank
from seedloft.quality.ranking.profiles import PROFILES, Profile
from seedloft.stages.collection import open_collection
from seedloft.store.ranking import candidates

DEFAULT = PROFILES["balanced"]
ROUNDS, BATCH = 5, 20
CLASSES = ("P1A1", "PnA1", "P1An", "PnAn")


@dataclass(frozen=True)
class Topic:
    words: str
    seeds: list[Candidate]
    labels: dict[str, list[bool]]  # for each labelled seed, those of its spellings
    relevant: int  # with those that are no seed, which count against the ranking
    ranked: list[SeedScore]

    def verdicts(self, order: Iterable[str]) -> list[bool]:
        return [label for seed in order for label in self.labels.get(seed, ())]

    def average_precision(self, order: Iterable[str], without: Iterable[str] = ()) -> float:
        left_out = set(without)
        verdicts = self.verdicts(seed for seed in order if seed not in left_out)
        places = [place for place, verdict in enumerate(verdicts, 1) if verdict]
        wanted = self.relevant - sum(self.verdicts(left_out))
        return sum(hits / place for hits, place in enumerate(places, 1)) / wanted if wanted else 1

    def figures(self, order: Sequence[str]) -> tuple[float, float]:
        return self.average_precision(order), sum(self.verdicts(order)[:100]) / 100


def label_key(url: str) -> tuple:
    """Labels are matched by a rule of their own, so that a fault in Seedloft's page keys shows."""
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
    except ValueError:
        return (url,)
    query = sorted(pair for pair in parse_qsl(parts.query) if not pair[0].startswith("utm_"))
    return (parts.hostname or "").removeprefix("www."), unquote(parts.path).rstrip("/"), *query


def load(directory: Path, folders: Mapping[str, Path]) -> Topic:
    collection = open_collection(directory)
    words = collection.settings.topic
    if words not in folders:
        sys.exit(f"No topic.txt says “{words}”, the topic of {directory}.")
    with gzip.open(folders[words] / "labels.jsonl.gz", "rt", encoding="utf-8") as lines:
        unused = {label_key(row["url"]): row["relevant"] for row in map(json.loads, lines)}
    relevant = sum(unused.values())
    seeds = [replace(seed, decision=None) for seed in candidates(collection.folder)]
    seeds.sort(key=lambda seed: seed.seed)
    labels = {}
    for seed in seeds:
        keys = dict.fromkeys(map(label_key, [seed.url, *sorted(share.url for share in seed.shares)]))
        if found := [unused.pop(key) for key in keys if key in unused]:
            labels[seed.seed] = found
    return Topic(words, seeds, labels, relevant, rank(seeds, TopicSpec(topic=words)))


def keys(scores: Iterable[SeedScore]) -> list[str]:
    return [score.seed for score in scores]


def best_first(values: Mapping[str, float]) -> list[str]:
    """Ties are shuffled, since the order of URLs would group each site's pages."""
    order = sorted(values)
    random.Random(0).shuffle(order)
    return sorted(order, key=lambda seed: -values[seed])


def by_times_shared(topic: Topic) -> list[str]:
    return best_first({seed.seed: len({share.post_id for share in seed.shares}) for seed in topic.seeds})


def by_tf_idf(topic: Topic) -> list[str]:
    def counts(text: str) -> Counter[str]:
        return Counter(re.findall(r"[^\W_]+", text.lower()))

    texts = {seed.seed: counts(f"{seed.title or ''} {seed.url}") for seed in topic.seeds}
    seen = Counter(word for text in texts.values() for word in text)
    rarity = {word: math.log(1 + len(texts) / count) for word, count in seen.items()}
    asked = [word for word in counts(topic.words) if word in rarity]
    return best_first(
        {
            seed: sum(text[word] * rarity[word] ** 2 for word in asked)
            / math.hypot(*(count * rarity[word] for word, count in text.items()))
            for seed, text in texts.items()
        }
    )


def by_proxy(topic: Topic, name: str) -> list[str]:
    alone = Profile({name: 1}, DEFAULT.flipped)
    values = alone.scores({name: [score.proxies[name] for score in topic.ranked]}, len(topic.ranked))
    return best_first(dict(zip(keys(topic.ranked), values, strict=True)))


def without_proxy(topic: Topic, name: str) -> list[str]:
    weights = {other: weight for other, weight in DEFAULT.weights.items() if other != name}
    return keys(rank(topic.seeds, TopicSpec(topic=topic.words), profile=replace(DEFAULT, weights=weights)))


def the_best(unjudged: list[SeedScore]) -> list[SeedScore]:
    return unjudged[:BATCH]


def the_most_telling(unjudged: list[SeedScore]) -> list[SeedScore]:
    return sorted((score for score in unjudged if score.telling), key=lambda score: score.telling)[:BATCH]


def a_spread(unjudged: list[SeedScore]) -> list[SeedScore]:
    """Evenly down the upper half of the range of scores."""
    middle = (unjudged[0].score + unjudged[-1].score) / 2
    upper = [score for score in unjudged if score.score >= middle]
    return upper[:: max(1, len(upper) // BATCH)][:BATCH]


def curate(topic: Topic, choose: Callable[[list[SeedScore]], list[SeedScore]]) -> tuple[float, float, int]:
    """The error on the unjudged rest without feedback and with it, and how many seeds were rejected."""
    ranked, decisions = topic.ranked, {}
    for _ in range(ROUNDS):
        unjudged = [score for score in ranked if score.seed in topic.labels and score.seed not in decisions]
        for seed in keys(choose(unjudged) if unjudged else ()):
            decisions[seed] = "accepted" if fmean(topic.labels[seed]) >= 0.5 else "rejected"
        seeds = [replace(s, decision=decisions[s.seed]) if s.seed in decisions else s for s in topic.seeds]
        ranked = rank(seeds, TopicSpec(topic=topic.words))
    before, after = (1 - topic.average_precision(keys(each), decisions) for each in (topic.ranked, ranked))
    return before, after, list(decisions.values()).count("rejected")


def row(name: str, cells: Iterable[str]) -> None:
    print(f"{name:30}{''.join(f'{cell[:22]:>24}' for cell in cells)}", flush=True)


def heading(title: str, topics: Sequence[Topic], *more: str) -> None:
    print(f"\n{title}")
    row("", [*(topic.words for topic in topics), *more])


def ranker_row(name: str, topics: Sequence[Topic], orders: Iterable[Sequence[str]]) -> None:
    figures = [topic.figures(order) for topic, order in zip(topics, orders, strict=True)]
    means = tuple(map(fmean, zip(*figures, strict=True)))
    row(name, (f"{average:.3f} / {top:.2f}" for average, top in (*figures, means)))


def report_rankers(topics: Sequence[Topic]) -> None:
    heading("Average precision / precision at 100", topics, "mean")
    ranker_row("Seedloft", topics, (keys(topic.ranked) for topic in topics))
    ranker_row("TF-IDF of title and URL", topics, map(by_tf_idf, topics))
    ranker_row("times shared", topics, map(by_times_shared, topics))


def report_variety(topics: Sequence[Topic]) -> None:
    heading("The first 100: precision / sites / pages from the three largest", topics)
    for variety in (0, 0.5, 1, 2):
        row(f"variety = {variety}", (variety_cell(topic, variety) for topic in topics))


def variety_cell(topic: Topic, variety: float) -> str:
    place = place_in_topic(topic.words, (seed.title or "" for seed in topic.seeds))
    spec = TopicSpec(topic=topic.words, place=place.name if place else "")
    order = keys(rank(topic.seeds, spec, learn=False, variety=variety))
    first = set(order[:100])
    sites = Counter(seed.site for seed in topic.seeds if seed.seed in first)
    return f"{topic.figures(order)[1]:.2f} / {len(sites)} / {sum(count for _, count in sites.most_common(3))}"


def report_feedback(topics: Sequence[Topic]) -> None:
    heading(f"Error on the rest after {ROUNDS * BATCH} decisions: without -> with (rejects)", topics, "cut")
    for name, choose in (
        ("the most telling", the_most_telling),
        ("a spread", a_spread),
        ("the best", the_best),
    ):
        results = [curate(topic, choose) for topic in topics]
        before, after, _ = map(fmean, zip(*results, strict=True))
        cells = [f"{old:.3f} -> {new:.3f} ({rejects})" for old, new, rejects in results]
        row(f"judging {name}", [*cells, f"{1 - after / before:.0%}" if before else "-"])


def report_ablation(topics: Sequence[Topic]) -> None:
    names = list(topics[0].ranked[0].proxies)
    varied = [n for n in names if any(len({s.proxies[n] for s in t.ranked} - {None}) > 1 for t in topics)]
    heading("The default profile without one proxy", topics, "mean")
    for name in (name for name in varied if name in DEFAULT.weights):
        ranker_row(name, topics, (without_proxy(topic, name) for topic in topics))
    heading("One proxy alone", topics, "mean")
    for name in varied:
        ranker_row(name, topics, (by_proxy(topic, name) for topic in topics))
    print(f"Null or constant in this data: {', '.join(n for n in names if n not in varied) or 'none'}")


def class_cell(topic: Topic, name: str) -> str:
    members = {seed.seed for seed in topic.seeds if any(name in share.post_classes for share in seed.shares)}
    verdicts = topic.verdicts(seed for seed in keys(topic.ranked) if seed in members)
    return f"{fmean(verdicts):.2f} / {fmean(verdicts[:100]):.2f} ({len(verdicts):,})" if verdicts else "-"


def report_classes(topics: Sequence[Topic]) -> None:
    heading("Precision by post class: of all / of the best 100 (labelled links)", topics)
    for name in CLASSES:
        row(name, (class_cell(topic, name) for topic in topics))


def main() -> None:
    parser = argparse.ArgumentParser(description="Judge the ranking by relevance labels.")
    parser.add_argument("topics_folder", type=Path)
    parser.add_argument("collections", type=Path, nargs="+")
    arguments = parser.parse_args()
    files = arguments.topics_folder.glob("*/topic.txt")
    folders = {file.read_text(encoding="utf-8").strip(): file.parent for file in files}
    topics = [load(directory, folders) for directory in arguments.collections]
    for report in (report_rankers, report_variety, report_feedback, report_ablation, report_classes):
        report(topics)


if __name__ == "__main__":
    main()
