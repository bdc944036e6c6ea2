"""Recognising spam by its shape: a phrase forced into someone else's prose, or a run of sales pitches."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ...core.models.seeds import Measure
from ...core.wares import WARES
from ...core.wording import counted
from ..scales import saturating

FLAGGED = 0.5


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that turn a ware into an offer when they stand next to it.
LURES = _vocabulary("""
    buy order purchase cheap cheapest discount discounted sale coupon coupons bonus bonuses promo free best
    instant guaranteed overnight lowest wholesale outlet fast quick easy trusted
    kaufen günstig rezeptfrei bestellen acheter cher comprar barato rápido rápidos acquistare kopen
    situs daftar terpercaya maxwin deneme bonusu купить дешево недорого бонус бесплатно срочно
""")
# These count as lures only in an injected phrase, since reporters write "online casino" too.
WEAK_LURES = _vocabulary("online generic price prices cost mg dosage prescription онлайн")
# Promises that are a pitch by themselves, on a page that names a ware.
PROMISES = (
    *("no prescription", "without prescription", "without a prescription", "no rx", "ohne rezept"),
    *("sans ordonnance", "sin receta", "senza ricetta", "без рецепта", "discreet packaging"),
    *("discreet shipping", "overnight delivery", "overnight shipping", "free shipping", "worldwide shipping"),
    *("no deposit", "welcome bonus", "bonus code", "real money", "win big", "play now", "instant payouts"),
    *("instant withdrawals", "ohne einzahlung", "sans dépôt", "sin depósito", "без депозита"),
    *("no credit check", "instant approval", "guaranteed approval", "bad credit", "same day cash"),
    *("ohne schufa", "без отказа", "apply now", "order now", "buy now", "join now", "claim your"),
)
# A sentence with one of these reports on such offers, and does not make one.
REPORTING = _vocabulary("""
    said says told according reported reports warn warns warned warning police prosecutors court regulator
    regulators study studies researchers survey found illegal illegally counterfeit fake fraud scam scams spam
    spammers advertise advertised advertising adverts ads promise promised promising lure lures lured banned
    ban fined risk risks dangerous addiction victims
""")
# Words of the asides that people really repeat, such as "you know", "of course" and "por exemplo".
ASIDES = _vocabulary("""
    a al all and as at but by course de du en er et example fact for i in instance is it know mean me mr my no
    not of oh ok on or par por say see so sir thank that the then to um uh we well yeah yes you zum
""")

# Injected links usually stand at the very start or the very end.
_HEAD, _TAIL = 30_000, 10_000
_WORD = re.compile(r"\w+")
_CLAUSE_END = re.compile(r"[,.!?;:] |\n")
_PHRASE = re.compile(r"[^\W\d_]{2,}(?:[ -]\w+){1,5}")
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_QUOTED = re.compile(r'["“«„][^"“”«»\n]{1,200}["”»“]')
_PROMISE = re.compile(rf"\b(?:{'|'.join(PROMISES)})\b")

# The repeats, and the share of all clauses, at which an injected phrase is flagged.
_OFFER_REPEATS, _OFFER_SHARE = 4, 0.02
_OTHER_REPEATS, _OTHER_SHARE = 10, 0.2
_PROSE_WORDS = 3
_REPEATS_PER_SIGN = 3  # a sign of injection need only show in one repeat out of this many
# A page is flagged for this many different pitches at this density, or for a tight block of them.
_PITCHES, _WORDS_PER_PITCH = 4, 50
_BLOCK_PITCHES, _BLOCK_CHARACTERS = 4, 200
# One pitch is enough, if a page is stuffed with it.
_STUFFED_PITCHES, _WORDS_PER_STUFFED_PITCH = 8, 15

_CLEAN = Measure(0.0, "no sign of spam")
_NO_TEXT = Measure(None, "no text was read")


def spam(title: str | None, text: str | None) -> Measure:
    """`FLAGGED` or more means spam."""
    text = text or ""
    if len(text) > _HEAD + _TAIL:
        text = f"{text[:_HEAD]}\n{text[-_TAIL:]}"
    page = f"{(title or '')[:_TAIL]}\n{text}".lower()
    if page.isspace():
        return _NO_TEXT
    # A strength of 1 is just enough to flag. Squaring it keeps faint signs from costing an honest page much.
    strength, evidence = max((*_injections(page), *_pitching(page)), default=(0, ""))
    return Measure(round(saturating(strength**2, 1), 3), evidence) if strength >= 0.5 else _CLEAN


def _injections(page: str) -> Iterator[tuple[float, str]]:
    """A script that hacks a blog adds its phrase, as a clause, at one punctuation mark after another."""
    clauses = [clause for part in _CLAUSE_END.split(page) if (clause := part.strip(" \t,.•"))]
    for phrase, repeats in Counter(clauses).most_common(5):
        if repeats < _OFFER_REPEATS or not (_PHRASE.fullmatch(phrase) or phrase in WARES):
            continue
        words = set(_WORD.findall(phrase))
        if words & WARES and len(words & (WARES | LURES | WEAK_LURES)) > 1:
            count, least, share = _in_prose(phrase, clauses, page), _OFFER_REPEATS, _OFFER_SHARE
        elif words.isdisjoint(ASIDES):
            # A directory names its town once in every entry. An injection crowds into the same sentence.
            crowding = repeats - sum(phrase in sentence for sentence in _SENTENCE_END.split(page))
            count = min(_in_prose(phrase, clauses, page), _REPEATS_PER_SIGN * crowding)
            least, share = _OTHER_REPEATS, _OTHER_SHARE
        else:
            continue
        strength = min(count / least, count / len(clauses) / share)
        yield strength, f'"{phrase[:60]}" is forced into the text {repeats:,} times'


def _in_prose(phrase: str, clauses: list[str], page: str) -> int:
    """The repeats that stand between commas in varied prose, unlike those of a list, a chorus or code."""
    following = {after for clause, after in pairwise(clauses) if clause == phrase}
    fresh = sum(clause.count(" ") + 1 >= _PROSE_WORDS for clause in following)
    return min(fresh, _REPEATS_PER_SIGN * page.count(f", {phrase},"))


def _pitching(page: str) -> Iterator[tuple[float, str]]:
    words = _WORD.findall(page)
    if WARES.isdisjoint(words):
        return
    pitches = list(_pitches(page))
    different = list(dict.fromkeys(pitch for _, pitch in pitches))
    examples = ", ".join(f'"{pitch}"' for pitch in different[:3])
    thickness = len(pitches) / len(words)
    varied = min(len(different) / _PITCHES, thickness * _WORDS_PER_PITCH)
    strength = max(varied, min(len(pitches) / _STUFFED_PITCHES, thickness * _WORDS_PER_STUFFED_PITCH))
    found = counted(len(pitches), "sales pitch", "sales pitches")
    yield strength, f"{found} in {len(words):,} words: {examples}"
    # A block of links hidden in a long page hardly moves the page's average.
    for index in range(len(pitches) - _BLOCK_PITCHES + 1):
        start = pitches[index][0]
        following = pitches[index : index + 3 * _BLOCK_PITCHES]
        block = {pitch for at, pitch in following if at - start <= _BLOCK_CHARACTERS}
        if len(block) >= _BLOCK_PITCHES:
            examples = ", ".join(f'"{pitch}"' for pitch in sorted(block)[:3])
            yield len(block) / _BLOCK_PITCHES, f"a block of sales pitches: {examples}"


def _pitches(page: str) -> Iterator[tuple[int, str]]:
    """Each offer that the page makes in its own voice, and where the sentence with it begins."""
    at = 0
    for sentence in _SENTENCE_END.split(_QUOTED.sub(" ", page)):
        words = _WORD.findall(sentence)
        # A block of links has no full stops, so it runs into whatever sentence follows.
        offers = list(_offers(words)) if not WARES.isdisjoint(words) else []
        if REPORTING.isdisjoint(words) or len(set(offers)) > _BLOCK_PITCHES:
            for pitch in (*offers, *_PROMISE.findall(sentence)):
                yield at, pitch
        at += len(sentence)


def _offers(words: list[str]) -> Iterator[str]:
    """A ware with a lure beside it, or one filler away, as in "best online casino"."""
    for index, word in enumerate(words):
        if word in WARES:
            for before, after in ((1, 0), (0, 1), (2, 0), (0, 2)):
                phrase = words[max(0, index - before) : index + after + 1]
                between = phrase[1:-1]
                if not LURES.isdisjoint(phrase) and all(w in WEAK_LURES or w == "for" for w in between):
                    yield " ".join(phrase)
                    break
