"""Recognizing official and academic sites by their domains, which registries keep for such bodies."""

import re
from collections.abc import Collection
from functools import lru_cache

from ..core.models.seeds import SourceKind
from ..core.urls import hostname, path_of, registered_domain

_GOVERNMENT_ENDINGS = ("gov", "mil", "int")
_GOVERNMENT_LEVELS = ("gob", "gouv", "govt", "gub", "mil")
_ACADEMIC_LEVELS = ("ac", "edu")
# Endings that only some countries keep for such bodies: go.it and lg.ua are provinces', and open to anyone.
_GOVERNMENT_SUFFIXES = """
    fed.us go.cr go.id go.jp go.ke go.kr go.th go.tz go.ug gv.ao gv.at judiciary.uk jus.br leg.br lg.jp mod.uk
    mp.br nhs.uk nic.in parliament.nz parliament.uk police.uk
"""
_ACADEMIC_SUFFIXES = ("re.kr", "res.in")
# Governments and intergovernmental bodies whose countries keep no ending for them.
_GOVERNMENT_DOMAINS = """
    admin.ch alberta.ca assemblee-nationale.fr belgium.be boe.es bund.de bundesrat.de bundesregierung.de
    bundestag.de canada.ca elysee.fr europa.eu fao.org fgov.be gc.ca gencat.cat gouvernement.fr gov.scot
    gov.wales government.nl government.ru government.se governo.it iaea.org ilo.org imf.org korea.kr
    kremlin.ru oecd.org ohchr.org ontario.ca overheid.nl paho.org public.lu quebec.ca regeringen.se
    regjeringen.no rijksoverheid.nl rki.de senat.fr un.org undp.org unesco.org unhcr.org unicef.org unocha.org
    valtioneuvosto.fi wfp.org worldbank.org wto.org
"""
# Of the United States, Canada and Japan. It is matched to the registered domain, which no one else can have.
_LOCAL_GOVERNMENT = re.compile(
    r"state\.[a-z]{2}\.us|gou?v\.[a-z]{2}\.ca|(?:pref|city|metro)\.[a-z.]{3,60}\.jp"
)
_AMERICAN_TOWN = re.compile(r"(?:^|\.)(?:ci|co|twp|vil)\.[a-z-]{1,63}\.[a-z]{2}\.us$")
# Anyone can upload to the first, and register under the second.
_NOT_UNIVERSITIES = ("academia.edu", "edu.pl")
_UNIVERSITY = re.compile(r"(?:(?:uni|tu)-[a-z-]{2,60}\.de|(?:univ|ens)-[a-z0-9-]{2,60}\.fr)")
# Hosts on which a body shows what others wrote: the public, or the sites that its library archives or relays.
_OF_OTHERS = re.compile(r"(?:^|\.)(?:forums?|petitions?|webarchive|wayback|(?:ez|lib)?proxy\d?)\.")
_MEMBERS_FOLDER = re.compile(r"/(?:~|%7e)\w\w")  # /~/media/ is a content management system's
_MEMBERS_HOSTS = ("homepages", "people", "personal", "students", "users")
_SCHOLARLY_DOMAINS = """
    academic.oup.com acm.org acs.org ahajournals.org annualreviews.org aps.org arxiv.org biomedcentral.com
    biorxiv.org bmj.com cambridge.org cell.com cern.ch cnrs.fr copernicus.org doi.org elifesciences.org
    epfl.ch ethz.ch europepmc.org frontiersin.org hal.science ieee.org inserm.fr iop.org jamanetwork.com
    jstor.org mdpi.com medrxiv.org mpg.de nature.com nber.org ncbi.nlm.nih.gov nejm.org plos.org
    pnas.org royalsocietypublishing.org sagepub.com scielo.br science.org sciencedirect.com sciencemag.org
    springer.com ssrn.com tandfonline.com thelancet.com wiley.com
"""
_NAMED = {
    **dict.fromkeys(_GOVERNMENT_DOMAINS.split(), (SourceKind.OFFICIAL, "a government's or an agency's")),
    **dict.fromkeys(_SCHOLARLY_DOMAINS.split(), (SourceKind.RESEARCH, "a research body's or a publisher's")),
}


def is_personal_page(url: str) -> bool:
    """Universities, like other hosts of old, lend each member a folder: with a tilde, or on a host apart."""
    first, _, rest = hostname(url).removeprefix("www.").partition(".")
    is_lent = first in _MEMBERS_HOSTS and (_of_host(rest) or (None,))[0] == SourceKind.RESEARCH
    return is_lent or bool(_MEMBERS_FOLDER.search(path_of(url).lower()))


def publisher_of(url: str) -> tuple[SourceKind, str] | None:
    """Official or research, with the reason. What a site says of itself does not count, since anyone can."""
    return None if is_personal_page(url) else _of_host(hostname(url).removesuffix("."))


@lru_cache(maxsize=4096)
def _of_host(host: str) -> tuple[SourceKind, str] | None:
    if _OF_OTHERS.search(host):
        return None
    labels = host.split(".")
    for domain in (".".join(labels[at:]) for at in range(len(labels) - 1)):
        if domain in _NAMED:
            kind, whose = _NAMED[domain]
            return kind, f"{domain} is {whose} domain"
    return _by_form(host)


def _by_form(host: str) -> tuple[SourceKind, str] | None:
    level, ending = ["", *host.split(".")][-2:]
    national = f"{level}.{ending}"
    if ending in _GOVERNMENT_ENDINGS:
        return SourceKind.OFFICIAL, f".{ending} is kept for public bodies"
    if (level == "gov" and len(ending) == 2) or _is_under(
        national, _GOVERNMENT_LEVELS, _GOVERNMENT_SUFFIXES.split()
    ):
        return SourceKind.OFFICIAL, f".{national} is kept for public bodies"
    if _LOCAL_GOVERNMENT.fullmatch(registered_domain(host)) or _AMERICAN_TOWN.search(host):
        return SourceKind.OFFICIAL, "its domain has the form kept for a government or a town"
    if national in _NOT_UNIVERSITIES:
        return None
    if ending == "edu":
        return SourceKind.RESEARCH, ".edu is kept for universities"
    if _is_under(national, _ACADEMIC_LEVELS, _ACADEMIC_SUFFIXES):
        return SourceKind.RESEARCH, f".{national} is kept for education and research"
    if _UNIVERSITY.fullmatch(national):
        return SourceKind.RESEARCH, f"{national} is named as that country's universities are"
    return None


def _is_under(name: str, levels: Collection[str], suffixes: Collection[str]) -> bool:
    """A level counts only where a country's registry hands out names under it. Anyone could own ac.de."""
    level, _, ending = name.partition(".")
    return name in suffixes or (
        level in levels and len(ending) == 2 and registered_domain(f"a.{name}") != name
    )
