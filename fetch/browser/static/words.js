// What buttons say, in the web's main languages. Labels are matched in lower case, without punctuation.
const anyOf = (text) =>
  `(?:${text
    .trim()
    .split(/, |\n */)
    .join("|")})`;
const whole = (text) => new RegExp(`^${anyOf(text)}$`, "u");
const word = (text) => new RegExp(`(?<![\\p{Script=Latin}\\p{Script=Cyrillic}])${anyOf(text)}`, "u");
const once = (make) => {
  let made;
  return () => (made ??= make());
};

const WORDS = once(() => ({
  more: whole(`
    (load|show|view|see|display|fetch|get) (\\d+ )?(more|all|older|earlier|previous|next|remaining|other)( \\S+){0,3}
    (load|show|view|see) (the )?(\\d+ )?(comments?|repl(y|ies)|responses)( \\d+)?
    (\\d+ )?more( (posts|articles|stories|entries|comments|replies|results|news|items|photos))?( please)?
    (\\S+ )?(mehr|weitere|ältere|alle)( \\S+)? (laden|anzeigen|zeigen), mehr( beiträge| artikel| kommentare)?
    weitere (beiträge|artikel|kommentare), (charger|afficher|voir) (plus|davantage|la suite|tous|les)( \\S+){0,3}
    plus d (articles|actualités), plus de \\S+, (cargar|mostrar|ver) más( \\S+){0,2}, más (entradas|artículos|comentarios)
    (carregar|mostrar|ver|exibir) mais( \\S+){0,2}, mais (posts|postagens|artigos|comentários)
    (carica|mostra|vedi) (altr[oie]|di più|ancora)( \\S+)?, (laad|toon|bekijk) meer( \\S+)?, meer( \\S+)? (laden|tonen|weergeven)
    (ladda|visa) (fler|mer)( \\S+)?, (vis|indlæs|last inn|hent) (flere|mere|mer)( \\S+)?, (lataa|näytä) lisää( \\S+)?
    (załaduj|pokaż|wczytaj|zobacz) więcej( \\S+)?, (načíst|zobrazit) (další|více)( \\S+)?, több betöltése, încarcă mai multe?
    daha fazla( \\S+){0,2}, (показать|загрузить) (ещ[её]|больше|все)( \\S+){0,2}, ещ[её], (показати|завантажити) (ще|більше)( \\S+)?
    (φόρτωση|εμφάνιση) περισσότερων( \\S+)?, (muat|tampilkan|lihat) lebih banyak, xem thêm( \\S+){0,2}, tải thêm
    (点击|點擊)?(加载|加載|載入|查看|显示|顯示|展开|展開)?更多.{0,4}, .{0,6}(もっと|さらに)(見る|みる|表示|読み込む).{0,2}, .{0,6}더 ?보기
    (تحميل|عرض) المزيد( \\S+){0,2}, المزيد, (טען|הצג) עוד( \\S+)?, (نمایش|بارگذاری) بیشتر, और (देखें|लोड करें), (โหลด|ดู)เพิ่มเติม`),
  next: whole(`
    (go to )?next( page| posts| \\d+)?, (older|earlier)( posts| entries| articles| stories| comments)?, previous (posts|entries)
    weiter, nächste( seite)?, ältere( \\S+)?, (page )?suivante?, articles (plus anciens|précédents), (página )?siguiente
    entradas (antiguas|anteriores), próxim[oa]( página)?, seguinte, postagens mais antigas, (pagina )?successiv[oai], avanti
    post più vecchi, volgende( pagina)?, oudere \\S+, nästa( sida)?, äldre inlägg, næste, neste, seuraava, następna( strona)?
    starsze( \\S+)?, další, sonraki( sayfa)?, далее, дальше, впер[её]д, следующая( страница)?, далі, επόμενη
    berikutnya, selanjutnya, 下一?[页頁], 次へ, 次のページ, 다음( 페이지)?, التالي, הבא, بعدی`),
  relative: word(`
    next, prev, older, newer, back, random, zurück, weiter, nächst, vorher, suivant, précédent, siguiente, anterior
    próxim, successiv, precedent, volgende, vorige, следующ, предыдущ, назад, 上一, 下一, 次, 前, 다음, 이전`),
  reject: whole(`
    (i )?(reject|decline|refuse|deny|disagree)( \\S+){0,3}, (i )?do not (accept|agree|consent), no thanks
    (\\S+ )?(only|just|accept|allow|use)( strictly)? (necessary|essential|required)( cookies)?
    (\\S+ ){0,2}(necessary|essential|required)( cookies)? only, continue without \\S+, (\\S+ ){0,2}ablehnen
    nur (\\S+ )?(notwendige|essenzielle|erforderliche)( \\S+){0,2}, (tout |je )?refuser?( \\S+){0,2}, continuer sans accepter
    (rechazar|rejeitar|recusar|rifiuta|odrzuć|avvisa|afvis|avvis|hylkää|odmítnout|отклонить|відхилити|απόρριψη|tolak)( \\S+){0,3}
    (solo|apenas|alleen) (\\S+ )?(necesarias|necessari|necessários|noodzakelijke?)( \\S+)?, (alles )?(weigeren|afwijzen)
    (tümünü )?reddet, .{0,4}(拒绝|拒絕|拒否).{0,4}, (모두 )?거부, رفض( الكل)?`),
  accept: whole(`
    (yes |ok )?(i )?(accept|agree|allow|consent|understand)( \\S+){0,3}, (ok )?got it, ok(ay)?, understood, that s (ok|fine)
    close and accept, (\\S+ ){0,2}(akzeptieren|zustimmen|zulassen|annehmen|erlauben)( \\S+){0,2}, einverstanden, verstanden
    (tout |j )?accepter?( \\S+){0,3}, d accord, (j ai )?compris, entendido, entendi, de acuerdo, concordo, ho capito
    (acept|aceit|accett|akceptuj|zaakceptuj|godkänn|acceptera|godta|hyväksy|přijmout|souhlasím|elfogad)\\S*( \\S+){0,3}
    (alles |alle cookies )?(accepteren|toestaan), akkoord, zgadzam się, (tümünü )?kabul et, (terima|setuju)( \\S+)?, đồng ý
    (принять|принимаю|согласен|понятно|хорошо|прийняти|αποδοχή)( \\S+){0,2}, .{0,4}(接受|同意|許可|知道了).{0,4}, (모두 )?(동의|수락|허용)
    (قبول|موافق|أوافق)( \\S+)?`),
  dismiss: whole(
    "close, dismiss, continue, schließen, fermer, cerrar, fechar, chiudi, sluiten, закрыть, 关闭, 閉じる, 닫기, x",
  ),
  paying: word("subscri, pay, abonn, suscri, abbona, assin"),
  consent: word(`
    cookie, consent, gdpr, your privacy, personal data, datenschutz, einwilligung, vie privée, données personnelles
    privacidad, ciasteczk, eväste, kakor, çerez, süti, куки, クッキー, 쿠키, 隐私, 隱私, ملفات تعريف`),
  // What would act in the reader's name, or is no way to another page.
  unsafe: word(`
    (log|sign) ?(out|off|in|on|up)\\b, delete, remove, trash, buy\\b, purchase, checkout, (add to )?(cart|basket)\\b, order now
    pay\\b, donate, (un|dis)?likes?\\b, (up|down)?vote, (un)?subscribe, (un)?follow\\b, clap, kudos, share\\b, report\\b, flag\\b
    submit, send\\b, save\\b, reply\\b, print\\b, copy\\b, register, abmelden, ausloggen, löschen, kaufen, gefällt, abonn, teilen
    déconne, supprimer, acheter, j aime, partager, cerrar sesión, salir, eliminar, borrar, comprar, me gusta, suscr, compartir
    sair\\b, excluir, curtir, assinar, esci\\b, elimina, acquista, mi piace, iscriviti, uitloggen, verwijder, wyloguj, usuń
    выйти, выход, удалить, купить, нравится, подписаться, 退出, 登出, 注销, 删除, 刪除, 购买, 点赞, 订阅, 打赏, 分享
    ログアウト, 削除, 購入, いいね, 購読, 로그아웃, 삭제, 구매, 좋아요, 구독`),
}));

function plain(text) {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim();
}
