"""What each crawler would do with an export, worked out from its documented rules and not from our code.

Each reader returns the seeds, and a function that says whether a link to a URL would be followed.
"""

import io
import re
import zipfile
from urllib.parse import urlsplit

import surt
import urlcanon
from lxml import etree
from ruamel.yaml import YAML


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def load_yaml(data):
    return YAML(typ="safe", pure=True).load(data.decode())


def _folder(url):
    parts = urlsplit(url)
    return parts.netloc + parts.path[: parts.path.rfind("/") + 1]


def _under(url, folder):
    return url.partition("://")[2].startswith(folder)


def archive_it(data):
    files = unzipped(data)
    pages, standard = (
        files.get(name, b"").decode().splitlines() for name in ("one-page.txt", "standard.txt")
    )
    return pages + standard, lambda url: any(_under(url, _folder(seed)) for seed in standard)


def browsertrix(data):
    (seeds,) = load_yaml(data).values()
    assert all(seed.keys() <= {"url", "scopeType", "include"} for seed in seeds)

    def reaches(seed, url):
        own, other = urlsplit(seed["url"]).netloc, urlsplit(url).netloc
        return {
            "page": False,
            "prefix": _under(url, _folder(seed["url"])),
            "host": own == other,
            "domain": f".{other}".endswith(f".{own.removeprefix('www.')}"),
            "custom": any(re.search(pattern, url) for pattern in seed.get("include", ())),
        }[seed["scopeType"]]

    return [seed["url"] for seed in seeds], lambda url: any(reaches(seed, url) for seed in seeds)


def brozzler(data):
    (seeds,) = load_yaml(data).values()
    assert all(seed.keys() <= {"url", "scope", "metadata"} for seed in seeds)
    assert all(seed["scope"].keys() <= {"accepts", "max_hops"} for seed in seeds)

    def reaches(seed, url):
        implied = {"ssurt": urlcanon.semantic(seed["url"].partition("?")[0]).ssurt()}
        rules = [urlcanon.MatchRule(**rule) for rule in (implied, *seed["scope"].get("accepts", ()))]
        return seed["scope"].get("max_hops") != 0 and any(
            rule.applies(urlcanon.semantic(url)) for rule in rules
        )

    return [seed["url"] for seed in seeds], lambda url: any(reaches(seed, url) for seed in seeds)


def _surt(url):
    options = {"with_scheme": True, "trailing_comma": True, "canonicalizer": lambda parts, **_: parts}
    return surt.surt(url.replace("https:", "http:", 1), **options).lower()


def heritrix_list(data, seeds_imply_prefixes=True):
    lines = [line for line in data.decode().splitlines() if not line.startswith("#")]
    seeds = [line for line in lines if line[0].isalnum()]
    accepted, refused = ([line[1:] for line in lines if line[0] == sign] for sign in "+-")
    assert len(seeds) + len(accepted) + len(refused) == len(lines)
    if seeds_imply_prefixes:
        accepted += [_surt(seed).rpartition("/")[0] + "/" for seed in seeds]
    return (
        seeds,
        lambda url: _surt(url).startswith(tuple(accepted)) and not _surt(url).startswith(tuple(refused)),
    )


def heritrix_job(data):
    files = unzipped(data)
    beans = etree.fromstring(files["crawler-beans.cxml"])
    (path,) = beans.xpath("*[@id='seeds']//*[@name='path']/@value")
    implied = beans.xpath("*[@id='acceptSurts']/*[@name='seedsAsSurtPrefixes']/@value") != ["false"]
    return heritrix_list(files[path], implied)
