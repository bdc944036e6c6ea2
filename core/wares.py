"""What web spam sells. A word on its own never counts against a page."""

_NAMES = """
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
"""
WARES = frozenset(_NAMES.split())
