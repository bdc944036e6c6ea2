import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.quality.pages.spam import FLAGGED, spam

POST = """We walked the towpath on Sunday, starting at the old mill, and reached the lock by noon. The water
was higher than last year, the keeper told us, though nobody seemed worried. Past the bridge, where the path
narrows, a heron stood in the reeds. My daughter counted the boats, lost her place twice, and began again.
Lunch was bread and cheese, eaten on a damp bench, while the ducks complained. On the way back, tired but
cheerful, we planned a longer walk for May. If the weather holds, and the trains are running, we will try the
whole valley. Bring boots if you come, since the fields flood, and a map of your own.""".replace("\n", " ")


def hacked(phrase):
    return POST.replace(", ", f", {phrase}, ").replace(". ", f". {phrase.capitalize()}, ")


SPAM = {
    "injected offer": hacked("cheap tramadol"),
    "injected unknown ware": hacked("zentrovax tablets"),
    "injected single word": hacked("cialis"),
    "injected in another script": hacked("недорогие окна"),
    "injected lightly": POST.replace(", ", ", levitra online, ", 6) + POST,
    "injected in varied words": POST.replace(". ", ". Buy xanax online. ", 1)
    .replace("reeds.", "reeds. Xanax without prescription.")
    .replace("again.", "again. Order xanax from Canada.")
    .replace("May.", "May. Cheap xanax. Xanax for sale."),
    "hidden links": f"{POST * 12} buy viagra cheap cialis online order levitra best casino bonus",
    "hidden links on lines": f"buy valium\ncheap ambien\nreplica rolex sale\nbest essay service\n{POST * 12}",
    "stuffed with one pitch": f"{POST} {'buy viagra ' * 20}",
    "pharmacy": "Welcome to our trusted online pharmacy. Buy generic Viagra and Cialis at the lowest prices, "
    "no prescription needed. Discreet packaging and fast worldwide shipping on all pills. Order now!",
    "casino": "Play at the best online casino! Get 200 free spins and a welcome bonus, no deposit "
    "required. Spin the hottest slots for real money and win big tonight.",
    "loans": "Need cash? Get fast payday loans online with no credit check. Bad credit is welcome, with "
    "instant approval in minutes. Apply now and the money is yours.",
    "German": "Viagra kaufen ohne Rezept. Cialis günstig in unserer Apotheke. Jetzt Kamagra bestellen.",
}
HONEST = {
    "a post": POST,
    "medicine": "Sildenafil, sold as Viagra, was tested for angina. Generic sildenafil arrived in 2017, "
    "and Viagra prices fell. Cialis lasts longer. People who buy Viagra online without a prescription risk "
    "taking counterfeit pills. A pharmacy can now supply 50 mg tablets. Cheap generic Viagra has changed the "
    "market, and the best pharmacy will still ask about your heart.",
    "gambling": "Online casino revenue has doubled. Each online casino competes with “free spins”, a "
    "“welcome bonus” or “no deposit” play. The regulator said a casino bonus often hides its terms. One man "
    "lost real money on slots for years, chasing a jackpot. Betting shops, poker rooms and casinos disagree.",
    "lending": "Payday loans cost 400% a year. Borrowers with bad credit turn to payday lenders when banks "
    "refuse. Adverts promise instant approval and no credit check. A quick loan becomes five payday loans. "
    "Credit unions offer cheap loans instead, but few people know of them, and branches are closing.",
    "a list of drugs": "\n".join(
        f"Patient {n} took Prozac, Zoloft, and then nothing at all." for n in range(3)
    ),
    "speech": hacked("you know"),
    "a chorus": "Row the boat, carry me home, over the water\n" * 30,
    "a table": "\n".join(f"Shop {n}, New York, open from {n} till late" for n in range(40)),
    "references": "\n".join(
        f"Author{n}, A history of part {n}, Oxford University Press, 19{n}." for n in range(10, 50)
    ),
}


@pytest.mark.parametrize("kind", SPAM)
def test_spam_is_flagged(kind):
    assert spam("Sunday", SPAM[kind]).value >= FLAGGED


@pytest.mark.parametrize("kind", HONEST)
def test_honest_pages_pass(kind):
    assert spam("Sunday", HONEST[kind]).value < FLAGGED


def test_the_evidence_names_the_phrase():
    assert spam(None, hacked("cheap tramadol")).evidence.startswith(
        '"cheap tramadol" is forced into the text'
    )


def test_a_title_is_enough():
    assert spam("Buy Cialis, Cheap Viagra - No Prescription, Free Shipping", None).value >= FLAGGED


def test_the_end_of_a_very_long_page_is_read():
    assert spam(None, f"{POST * 200} {SPAM['pharmacy']}").value >= FLAGGED


def test_nothing_to_read_is_null():
    assert spam(None, " \n").value is None


@given(st.text(), st.text())
def test_any_text_gives_a_value_in_range(title, text):
    assert 0 <= (spam(title, text).value or 0) <= 1
