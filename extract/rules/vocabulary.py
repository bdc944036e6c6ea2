"""The names that rules files and `BlogPost.sources` use."""

FIELDS = ("title", "author", "published", "tags")
MARKUP_KINDS = ("microformats", "microdata", "json-ld", "opengraph", "meta")
TYPES = ("text", "integer", "number", "date", "url", "html", "table")
# Where a rule came from, as `BlogPost.sources` names it; the strongest is first.
HAND, TAUGHT, LEARNED = "hand", "taught", "rule"
