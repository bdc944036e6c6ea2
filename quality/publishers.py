"""Recognizing official and academic sites by their domains, which registries keep for such bodies."""

import re
from functools import lru_cache

from ..core.models.seeds import SourceKind
from ..core.urls import hostname, path_of, registered_domain

_GOVERNMENT_ENDINGS = ("gov", "mil", "int")
_GOVERNMENT_LEVELS = "go gob gouv gov govt gub gv judiciary jus leg lg mil mod nhs nic parliament police"
_ACADEMIC_LEVELS = ("ac", "edu", "res")
# Governments and intergovernmental bodies whose countries keep no ending for them.
_GOVERNMENT_DOMAINS = """
    admin.ch belgium.be bund.de bundesregierung.de bundestag.de canada.ca europa.eu fgov.be gc.ca gouv.qc.ca
    gov.bc.ca gov.scot gov.wales gencat.cat government.nl government.se governo.it iaea.org ilo.org imf.org
    fao.org oecd.org ohchr.org overheid.nl paho.org public.lu regeringen.se regjeringen.no rijksoverheid.nl
    un.org undp.org unesco.org unhcr.org unicef.org unocha.org valtioneuvosto.fi wfp.org worldbank.org wto.org
"""
_AMERICAN_GOVERNMENT = re.compile(r"(?:^|\.)(?:fed|(?:state|(?:ci|co)\.[a-z-]{1,63})\.[a-z]{2})\.us$")
_NOT_UNIVERSITIES = ("academia.edu",)  # older than the rule, and open to anyone's uploads
_UNIVERSITY = re.compile(r"(?:(?:uni|tu)-[a-z-]{2,60}\.de|(?:univ|ens)-[a-z0-9-]{2,60}\.fr)")
_SCHOLARLY_DOMAINS = """
    academic.oup.com acm.org acs.org ahajournals.org annualreviews.org aps.org arxiv.org biomedcentral.com
    biorxiv.org bmj.com cambridge.org cell.com cern.ch cnrs.fr copernicus.org doi.org elifesciences.org
    epfl.ch ethz.ch europepmc.org frontiersin.org hal.science ieee.org inserm.fr iop.org jamanetwork.com
    jstor.org mdpi.com medrxiv.org mpg.de nature.com nber.org ncbi.nlm.nih.gov nejm.org osf.io plos.org
    pnas.org royalsocietypublishing.org sagepub.com scielo.br science.org sciencedirect.com sciencemag.org
    springer.com ssrn.com tandfonline.com thelancet.com wiley.com zenodo.org
"""
_NAMED = {
    **dict.fromkeys(_GOVERNMENT_DOMAINS.split(), (SourceKind.OFFICIAL, "a government's or an agency's")),
    **dict.fromkeys(_SCHOLARLY_DOMAINS.split(), (SourceKind.RESEARCH, "a research body's or a publisher's")),
}


def is_personal_page(url: str) -> bool:
    """Universities, like other hosts of old, lend each member a folder whose name begins with a tilde."""
    return path_of(url).lower().startswith(("/~", "/%7e"))


def publisher_of(url: str) -> tuple[SourceKind, str] | None:
    """Official or research, with the reason. What a site says of itself does not count, since anyone can."""
    return None if is_personal_page(url) else _of_host(hostname(url).removesuffix("."))


@lru_cache(maxsize=4096)
def _of_host(host: str) -> tuple[SourceKind, str] | None:
    labels = host.split(".")
    for domain in (".".join(labels[at:]) for at in range(len(labels) - 1)):
        if domain in _NAMED:
            kind, whose = _NAMED[domain]
            return kind, f"{domain} is {whose} domain"
    level, ending = ["", *labels][-2:]
    national = f"{level}.{ending}"
    if ending in _GOVERNMENT_ENDINGS:
        return SourceKind.OFFICIAL, f".{ending} is kept for public bodies"
    if len(ending) == 2 and level in _GOVERNMENT_LEVELS.split() and (level == "gov" or _is_suffix(national)):
        return SourceKind.OFFICIAL, f".{national} is kept for public bodies"
    if _AMERICAN_GOVERNMENT.search(host):
        return SourceKind.OFFICIAL, "its domain is a US government's, state's or town's"
    if ending == "edu" and national not in _NOT_UNIVERSITIES:
        return SourceKind.RESEARCH, ".edu is kept for universities"
    if len(ending) == 2 and level in _ACADEMIC_LEVELS and _is_suffix(national):
        return SourceKind.RESEARCH, f".{national} is kept for education and research"
    if _UNIVERSITY.fullmatch(national):
        return SourceKind.RESEARCH, f"{national} is named as that country's universities are"
    return None


def _is_suffix(name: str) -> bool:
    """Whether a registry hands out names under it, as under go.jp. Anyone could own go.to."""
    return registered_domain(f"any.{name}") != name
