"""UzunExt, by Erdinç Uzun: cutting elements out of a page's bytes by their literal tags, with no parse."""
