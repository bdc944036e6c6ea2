"""One spelling for each tag."""

import re
import unicodedata

_SEPARATORS = re.compile(r"[\s_\-‐-―/'’\u200c]+|(?<=[^\W\d])\.|(?<=\w)\+(?=\w)")


def normal_tag(tag: str) -> str:
    """`ruby-on-rails`, `Ruby on Rails` and `#RubyOnRails` give one key; `C`, `C++` and `C#` give three."""
    folded = unicodedata.normalize("NFKC", tag).casefold().strip()
    return _SEPARATORS.sub("", folded.lstrip("#")) or folded
