"""Adding a kind of post to a blog's learned rules, in the course of a harvest."""

from dataclasses import replace

from ...core.folder import Folder
from ...extract.rules.model import SiteRules
from .rule_files import learned_rules, load_rules, save_learned


def keep_kind(folder: Folder, blog: str, kind: SiteRules) -> SiteRules:
    """Returns the rules that are then in force."""
    learned = learned_rules(folder, blog) or SiteRules()
    save_learned(folder, blog, replace(learned, kinds=(*learned.kinds, kind)))
    return load_rules(folder, blog)
