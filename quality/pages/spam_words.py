"""The vocabulary of web spam. A word on its own never counts against a page."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


WARES = _words("""
    viagra cialis levitra kamagra sildenafil tadalafil vardenafil priligy propecia finasteride xanax
    alprazolam valium diazepam clonazepam klonopin ativan lorazepam ambien zolpidem tramadol ultram soma
    carisoprodol oxycodone oxycontin hydrocodone vicodin percocet codeine adderall ritalin modafinil provigil
    phentermine adipex xenical orlistat ozempic semaglutide prozac zoloft paxil lexapro wellbutrin accutane
    clomid nolvadex lasix prednisone amoxicillin doxycycline zithromax azithromycin cipro flagyl diflucan
    valtrex lipitor metformin neurontin gabapentin ivermectin stromectol steroids pills meds pharmacy
    pharmacies drugstore pharmacie apotheke farmacia
    casino casinos kasino cassino slots slot pokies roulette blackjack baccarat poker betting sportsbook
    jackpot jackpots togel judi gacor bahis spins
    loan loans payday lender lenders kredit préstamos préstamo
    replica replicas rolex vuitton oakley uggs jerseys handbags essay essays escorts porn
    виагра виагру сиалис казино слоты ставки займ займы кредит
""")
# Words that turn a ware into an offer when they stand next to it.
LURES = _words("""
    buy order purchase cheap cheapest discount discounted sale coupon coupons bonus bonuses promo free best
    instant guaranteed overnight lowest wholesale outlet fast quick easy trusted
    kaufen günstig rezeptfrei bestellen acheter cher comprar barato rápido rápidos acquistare kopen
    situs daftar terpercaya maxwin deneme bonusu купить дешево недорого бонус бесплатно срочно
""")
# These count as lures only in an injected phrase, since reporters write "online casino" too.
WEAK_LURES = _words("online generic price prices cost mg dosage prescription онлайн")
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
REPORTING = _words("""
    said says told according reported reports warn warns warned warning police prosecutors court regulator
    regulators study studies researchers survey found illegal illegally counterfeit fake fraud scam scams spam
    spammers advertise advertised advertising adverts ads promise promised promising lure lures lured banned
    ban fined risk risks dangerous addiction victims
""")
# Words of the asides that people really repeat, such as "you know", "of course" and "por exemplo".
ASIDES = _words("""
    a al all and as at but by course de du en er et example fact for i in instance is it know mean me mr my no
    not of oh ok on or par por say see so sir thank that the then to um uh we well yeah yes you zum
""")
