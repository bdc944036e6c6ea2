"""The time and memory that `seedloft import` takes for a large WordPress export, and for a tenth of it.

    python benchmarks/blog_exports.py [--megabytes 500]

The export is made up. A post has about 900 words with no paragraph tags, a captioned picture, links, tags
and five comments; one post in twenty is a draft. Memory is the peak resident size of the command's
process and its children together, sampled ten times a second.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import duckdb
import psutil

SITE = "https://diary.example"
OPENING = f"""<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:wp="http://wordpress.org/export/1.2/">
<channel><title>Diary</title><link>{SITE}</link><wp:wxr_version>1.2</wp:wxr_version>
"""


def write_export(path: Path, megabytes: float) -> int:
    """Returns the number of published posts."""
    dice = random.Random(1)
    words = ["".join(dice.choices("etaoinshrdlucmwfgypb", k=dice.randint(2, 9))) for _ in range(20_000)]

    def prose(count: int) -> str:
        return " ".join(dice.choices(words, k=count)).capitalize() + "."

    def comment(number: int, date: datetime) -> str:
        return f"""<wp:comment><wp:comment_id>{number}</wp:comment_id>
<wp:comment_author>{dice.choice(words)}</wp:comment_author>
<wp:comment_author_email>{dice.choice(words)}@mail.example</wp:comment_author_email>
<wp:comment_author_IP>192.0.2.{number % 250}</wp:comment_author_IP>
<wp:comment_date>{date}</wp:comment_date><wp:comment_date_gmt>{date}</wp:comment_date_gmt>
<wp:comment_content><![CDATA[{prose(40)}]]></wp:comment_content><wp:comment_approved>1</wp:comment_approved>
<wp:comment_parent>{number - 1 if number % 5 == 2 else 0}</wp:comment_parent></wp:comment>"""

    def item(number: int) -> str:
        date = datetime.fromisoformat("2005-01-01") + timedelta(hours=3 * number)
        picture = f'[caption]<img src="{SITE}/uploads/{number}.jpg"> {prose(6)}[/caption]'
        link = f'<a href="https://news.example/{dice.choice(words)}">{prose(3)}</a>'
        body = "\n\n".join([picture, link, *(prose(100) for _ in range(9))])
        tags = "".join(f'<category domain="post_tag">{tag}</category>' for tag in dice.sample(words[:500], 3))
        return f"""<item><title>{prose(5)}</title><link>{SITE}/{date:%Y/%m}/post-{number}/</link>
<dc:creator>keeper</dc:creator><content:encoded><![CDATA[{body}]]></content:encoded>
<wp:post_id>{number}</wp:post_id><wp:post_date>{date}</wp:post_date>
<wp:post_date_gmt>{date}</wp:post_date_gmt><wp:post_type>post</wp:post_type>
<wp:status>{"publish" if number % 20 else "draft"}</wp:status>{tags}
{"".join(comment(5 * number + n, date) for n in range(5))}</item>
"""

    count = 0
    with path.open("wb") as file:
        file.write(OPENING.encode())
        while file.tell() < megabytes * 1e6:
            file.write(item(count := count + 1).encode())
        file.write(b"</channel></rss>\n")
    return count - count // 20


def measure(collection: Path, export: Path) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    command = [Path(sys.executable).with_name("seedloft"), "import", collection, export]
    began, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)
    if process.returncode:
        sys.exit("The import failed.")
    return time.perf_counter() - began, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--megabytes", type=float, default=500)
    largest = parser.parse_args().megabytes
    print(f"{'MB':>6}{'posts':>9}{'seconds':>9}{'ratio':>7}{'peak MB':>9}")
    baseline = None
    for megabytes in (largest / 10, largest):
        with tempfile.TemporaryDirectory() as folder:
            collection, export = Path(folder, "blog"), Path(folder, "export.xml")
            published = write_export(export, megabytes)
            seconds, peak = measure(collection, export)
            with duckdb.connect(collection / "collection.duckdb", read_only=True) as database:
                [(posts,)] = database.sql("SELECT count(*) FROM blog_posts").fetchall()
        if posts != published:
            sys.exit(f"{posts:,} of {published:,} published posts were imported.")
        baseline = baseline or seconds
        print(f"{megabytes:6,.0f}{posts:9,}{seconds:9.1f}{seconds / baseline:7.1f}{peak:9.0f}")


if __name__ == "__main__":
    main()
