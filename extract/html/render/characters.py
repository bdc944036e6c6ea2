"""Characters that a page writes in another way: as a picture, in a cipher, or raised or lowered."""

import re
import unicodedata

from ..pictures import Attributes, image_source

MASKED_LINK = "/cdn-cgi/l/email-protection"
_EMOJI_CLASS = re.compile(r"emoji|emoticon|smiley|smilie", re.IGNORECASE)
_EMOJI_FOLDER = re.compile(
    r"/(?:(?:tw|j)?emoji(?:s|one)?|emoticons?|smil(?:ie|ey|e)s|emotes)(?:[/@]|\.php)|/icon_\w{1,12}\.gif"
)
_CODE_POINTS = re.compile(r"(?:emoji_u)?((?:1f[0-9a-f]{3}|[23][0-9a-f]{3})(?:[-_][0-9a-f]{4,5}){0,9})\.")
_FORMULA_CLASS = re.compile(
    r"(?<!\S)(?:(?:la)?tex|math|equation|mwe-math-fallback|ql-img)(?:(?!\S)|-(?:inline|display|block|im|formula))"
)
_FORMULA_SERVICE = re.compile(r"latex\.php\?|//latex\.|tex\.cgi\?|cht=tx|/render/math|/math/render/|\?tex=")
_SMILEY = re.compile(r"[:;=8][-^'o]?[)(DPpOo|/\\*]{1,3}|\^_?\^|<3")
_AS_HIGH_AS_TEXT = re.compile(r"(?:height|width):\s?(?:1(?:\.\d)?em|[12]\dpx)")
_WIDEST_EMOJI, _LONGEST_EMOJI = 72, 16
_RAISED = str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_FIGURES = re.compile(r"[-−–0-9+=(),]+")
# The raised ends of ordinals and abbreviations, such as 1st, 2ème, 3º and Mme.
_ENDING = re.compile(
    r"st|nd|rd|th|[eè](?:r|re|me)?s?|i?[eè]me|re|nde|de|ste|[oaºª]s?|me|lle|r|gr|tm", re.IGNORECASE
)
_LONGEST_SCRIPT = 12


def unmasked(cipher: str | None) -> str | None:
    """What Cloudflare hid: bytes in hexadecimal, each XORed with the first."""
    if not cipher:
        return None
    try:
        key, *rest = bytes.fromhex(cipher)
        text = bytes(byte ^ key for byte in rest).decode()
    except ValueError:
        return None
    return text if text and text.isprintable() else None


def emoji_of(attributes: Attributes) -> str | None:
    """What the author typed, if this picture stands for an emoji or a smiley."""
    alt, source = (attributes.get("alt") or "").strip(), attributes.get("src") or ""
    is_named = _EMOJI_CLASS.search(attributes.get("class") or "")
    is_drawn = len(alt) <= _LONGEST_EMOJI and (_SMILEY.fullmatch(alt) if alt.isascii() else is_emoji(alt))
    if not (is_named or is_drawn or _EMOJI_FOLDER.search(source)):
        return None
    width = (attributes.get("width") or "").removesuffix("px")[:6]
    if width.isdecimal() and int(width) > _WIDEST_EMOJI:
        return None
    points = _CODE_POINTS.match(image_source(attributes).rpartition("/")[2].lower())
    is_small = width.isdecimal() or _AS_HIGH_AS_TEXT.search(attributes.get("style") or "")
    if is_drawn:  # a photograph too may be described by an emoji
        return alt if is_named or points or is_small or _EMOJI_FOLDER.search(source) else None
    if points and is_emoji(named := "".join(map(character, re.split("[-_]", points[1])))):
        return named
    # A post about emoji may keep its pictures in a folder of that name.
    is_icon = is_small or source.endswith(".gif") or not alt[:1].isalnum()
    if not alt or not (is_named or (is_icon and " " not in alt)):
        return None
    return f":{alt}:" if len(alt) > 2 and alt.replace(" ", "").isalpha() else alt


def is_emoji(text: str) -> bool:
    kinds = {unicodedata.category(letter) for letter in text.lstrip("#*0123456789")}
    is_of_symbols = kinds <= {"So", "Sk", "Sm", "Po", "Mn", "Me", "Cf", "Cn"}
    return is_of_symbols and bool(kinds - {"Po", "Sm", "Cf"}) and len(text) <= _LONGEST_EMOJI


def character(code_point: str) -> str:
    """The character with this number in hexadecimal, if there is one that can be stored."""
    number = int(code_point, 16)
    return chr(number) if 0x20 <= number < 0xD800 or 0xE000 <= number < 0x110000 else ""


def formula_of(attributes: Attributes) -> str | None:
    """The TeX from which this picture was drawn, if it is a formula."""
    if not (alt := attributes.get("alt")):
        return None
    is_formula = _FORMULA_CLASS.search(attributes.get("class") or "")
    return alt if is_formula or _FORMULA_SERVICE.search(attributes.get("src") or "") else None


def scripted(text: str, *, is_raised: bool) -> str:
    """A superscript or subscript in plain text, so that 10³ does not become 103."""
    if _FIGURES.fullmatch(text):
        return text.translate(_RAISED if is_raised else _LOWERED)
    if not any(map(str.isalnum, text)):
        return text
    return ("^" if is_raised else "_") + (text if text.isalnum() else f"({text})")


def after_a_word(text: str, *, is_raised: bool) -> str:
    """The text of a <sup> or <sub> that touches the word before it. A long one is small print."""
    if text.startswith("[") or (is_raised and _ENDING.fullmatch(text)):
        return text
    return scripted(text, is_raised=is_raised) if len(text) <= _LONGEST_SCRIPT else f" {text} "
