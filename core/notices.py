"""Recognising paywall, outage and removal notices that a site shows in place of a post."""

import re

_PAYING = r"(?:paid |paying |premium |our |registered |logged.in |[\w-]{1,20} tier )?"
_READERS = r"(?:subscribers|members|patrons|supporters|users)"
_PAYWALL = re.compile(
    # Only at the start of a sentence and outside quotation marks, to skip posts that discuss paywalls.
    r"(?:^|(?<=[.!?…] )|(?<=…))[^\w\"“‘'«„\n]{0,4}(?:"
    r"(?:the rest of )?this (?:post|article|story|content|page|episode|newsletter) is "
    rf"(?:(?:only|exclusively|available|reserved|restricted|exclusive) ){{0,3}}(?:for|to) {_PAYING}{_READERS}"
    r"|this (?:post|article|story|content) is (?:password.protected|locked|(?:members?|subscribers?).only)"
    r"|(?:please )?(?:subscribe|upgrade|sign (?:up|in)|log ?in|register|join|become an? \w{1,20})"
    r"[^.!?\n]{0,50} to (?:(?:continue|keep) reading|unlock (?:this|the)"
    r"|(?:read|view|see|access) (?:on\b|the (?:rest|full|whole|entire)|this (?:post|article|story|content)))"
    r"|to (?:(?:continue|keep) reading|read the (?:rest|full|whole)|view this content)[^.!?\n]{0,60}"
    r"(?:subscri|upgrade|sign (?:up|in)|log ?in|member)"
    r"|(?:continue|keep) reading (?:with an? |this post for free)"
    r"|you must be (?:a \w{1,20}|logged in) to (?:read|view|access)"
    r"|(?:members?|subscribers?).only (?:story|post|content|article)"
    r"|this (?:post|article|content) is for [\w, ]{1,50} members only|you are unauthorized to view this"
    r"|to access this (?:post|article|content), you must"
    r"|dieser (?:beitrag|artikel|inhalt) ist [^.!?\n]{0,40}(?:abonn|mitglied|passwortgeschützt)"
    r"|(?:la suite|cet article|ce contenu)[^.!?\n]{0,30} réservée? aux (?:abonnés|membres)"
    r"|est[ea] (?:artículo|contenido|publicación|artigo|conteúdo|post)"
    r"[^.!?\n]{0,40}(?:suscriptores|assinantes)"
    r"|questo (?:articolo|contenuto|post) è (?:riservato|solo per)[^.!?\n]{0,20}abbonati"
    r"|dit (?:artikel|bericht) is [^.!?\n]{0,30}voor (?:betalende )?(?:abonnees|leden)"
    r"|[^.!?\n]{0,40}только (?:для )?(?:платных |платным )?подписчик(?:ов|ам)"
    r"|この続きを(?:みる|見る|読む)には|この記事は[^。\n]{0,12}会員限定|[^。\n]{0,8}(?:付费后|订阅后)(?:可)?(?:阅读|查看)"
    r")",
    re.IGNORECASE | re.MULTILINE,
)
_OUTAGE = (
    r"(?:down|closed|offline|unavailable) for (?:\w{1,20} )?maintenance|maintenance (?:mode|in progress)"
    r"|(?:under|undergoing|performing) (?:\w{1,20} ){0,2}maintenance|under construction"
    r"|(?:temporarily|currently|briefly) (?:unavailable|offline)|service unavailable"
    r"|be (?:right back|back (?:soon|shortly))|^\W{0,3}back (?:soon|shortly)"
    r"|(?:check back|try again) (?:later|soon|in)"
    r"|database (?:connection|error)|account (?:has been |is )?suspended|bandwidth limit exceeded"
    r"|(?:scheduled|planned|routine|site|server) maintenance|^maintenance(?: ?$| [-–|] )"
    r"|wartungs(?:arbeiten|modus)|en maintenance|en mantenimiento|em manutenção|in manutenzione|in onderhoud"
    r"|przerwa techniczna|техническ\w{1,3} (?:работ|обслуживан)|维护中|維護中|メンテナンス中|점검 ?중"
)
_REMOVAL = (
    r"(?:post|article|story|content|page|entry|blog|site) (?:has been|was|is) "
    r"(?:removed|deleted|withdrawn|taken down|unpublished|suspended"
    r"|no longer available|not available|unavailable)"
    r"|^\W{0,3}(?:removed|deleted)\W{0,3}$"
    r"|wurde (?:entfernt|gelöscht)|a été (?:supprimé|retiré)|ha sido (?:eliminad|retirad)|foi removid"
    r"|è stato rimosso|(?:запись|статья|пост) удал[её]н|已被?删除|削除されました"
)
_TELLS_OF_OUTAGE = re.compile(_OUTAGE, re.IGNORECASE | re.MULTILINE)
_NOTICE = re.compile(f"{_OUTAGE}|{_REMOVAL}", re.IGNORECASE | re.MULTILINE)
LONGEST_NOTICE = 500


def ends_at_paywall(text: str) -> bool:
    return _PAYWALL.search(text, max(0, len(text) - LONGEST_NOTICE)) is not None


def is_outage_notice(text: str) -> bool:
    return len(text) <= LONGEST_NOTICE and _TELLS_OF_OUTAGE.search(text) is not None


def is_notice(text: str) -> bool:
    """Whether it announces an outage or a removal. A longer text with those words is a post about one."""
    return len(text) <= LONGEST_NOTICE and _NOTICE.search(text) is not None
