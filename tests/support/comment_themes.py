"""One conversation in the markup of many platforms."""

from dataclasses import dataclass

from seedloft.extract.html.document import Document

URL = "https://tides.example/2019/03/spring-tide/"


@dataclass(frozen=True)
class Said:
    n: int
    name: str
    day: int
    paragraphs: tuple[str, ...]

    @property
    def text(self):
        return "\n\n".join(self.paragraphs)


TALK = (
    Said(71, "Ann Weir", 14, ("The gauge by the bridge read 4.2 metres.", "It has not done so for years.")),
    Said(72, "bo_k", 15, ("Thanks!",)),
    Said(73, "Céline", 16, ("I was there on 2 March 2019 and saw nothing.", "Was it the wind?", "C.")),
)

# name -> (section, comment)
THEMES = {
    "wordpress-html5": (
        '<div id="comments" class="comments-area"><h2 class="comments-title">3 thoughts</h2>'
        '<ol class="comment-list">{}</ol></div>',
        '<li id="comment-{n}" class="comment even depth-1">'
        '<article id="div-comment-{n}" class="comment-body">'
        '<footer class="comment-meta"><div class="comment-author vcard"><img src="/a.png" class="avatar">'
        '<b class="fn">{name}</b> <span class="says">says:</span></div><div class="comment-metadata">'
        '<a href="#comment-{n}"><time datetime="{iso}">{date}</time></a></div>'
        '<em class="comment-awaiting-moderation">Held for review.</em></footer>'
        '<div class="comment-content">{p}</div><div class="reply"><a href="#r">Reply</a></div>'
        "</article></li>",
    ),
    "wordpress-xhtml": (
        '<h3 id="comments">3 Responses</h3><ol class="commentlist">{}</ol>',
        '<li class="comment" id="comment-{n}"><div id="div-comment-{n}" class="comment-body">'
        '<div class="comment-author vcard"><cite class="fn">{name}</cite> <span class="says">says:'
        "</span></div>"
        '<div class="comment-meta commentmetadata"><a href="#comment-{n}">{date} at 9:05 am</a></div>{p}'
        '<p class="comment-likes"><a href="?like">Like</a></p><div class="reply">Reply</div></div></li>',
    ),
    "wordpress-kubrick": (
        '<h3 id="comments">3 Responses</h3><ol class="commentlist">{}</ol>',
        '<li class="alt" id="comment-{n}"><cite><a href="https://a.example/">{name}</a></cite> Says:'
        "<em>Your comment is awaiting moderation.</em><br>"
        '<small class="commentmetadata"><a href="#comment-{n}">{date} at 9:05 am</a></small>{p}</li>',
    ),
    "wordpress-classic": (
        '<h2 id="comments">3 Comments</h2><ol id="commentlist">{}</ol>',
        '<li id="comment-{n}">{p}<p><cite>Comment by {name} — {date} @ <a href="#comment-{n}">9:05 am</a>'
        "</cite></p></li>",
    ),
    "wordpress-blocks": (
        '<div class="wp-block-comments"><ol class="wp-block-comment-template">{}</ol></div>',
        '<li id="comment-{n}" class="comment depth-1"><div class="wp-block-columns">'
        '<div class="wp-block-column">'
        '<div class="wp-block-comment-author-name has-small-font-size">{name}</div>'
        '<div class="wp-block-group">'
        '<div class="wp-block-comment-date"><time datetime="{iso}"><a href="#comment-{n}">{date}</a></time>'
        '</div></div><div class="wp-block-comment-content">{p}</div>'
        '<div class="wp-block-comment-reply-link"><a href="#r">Reply</a></div></div></div></li>',
    ),
    "wordpress-thesis": (
        '<div id="comments"><dl id="comment_list">{}</dl></div>',
        '<dt class="comment even" id="comment-{n}"><span class="comment_author">{name}</span> '
        '<span class="comment_time"><a href="#comment-{n}">{date}</a></span></dt><dd class="comment even">'
        '<div class="format_text" id="comment-body-{n}">{p}<p class="reply"><a href="#r">Reply</a></p>'
        "</div></dd>",
    ),
    "genesis": (
        '<div class="entry-comments" id="comments"><h3>Comments</h3><ol class="comment-list">{}</ol></div>',
        '<li class="comment" id="comment-{n}"><article itemprop="comment" itemscope '
        'itemtype="https://schema.org/Comment"><header class="comment-header"><p class="comment-author" '
        'itemprop="author"><span itemprop="name">{name}</span> <span class="says">says</span></p>'
        '<p class="comment-meta"><time itemprop="datePublished" datetime="{iso}">{date}</time></p></header>'
        '<div class="comment-content" itemprop="text">{p}</div></article></li>',
    ),
    "blogger-dl": (
        '<div class="comments" id="comments"><h4>3 comments:</h4><dl id="comments-block">{}</dl>'
        '<p class="comment-footer"><a href="/c">Post a Comment</a></p></div>',
        '<dt class="comment-author blogger-comment-icon" id="c{n}"><a name="c{n}"></a>{name}\nsaid...</dt>'
        '<dd class="comment-body" id="Blog1_cmt-{n}"><p>{br}</p></dd><dd class="comment-footer">'
        '<span class="comment-timestamp"><a href="?showComment=1#c{n}">{date} at 9:05 AM</a></span></dd>',
    ),
    "blogger-classic": (
        '<div id="comments"><h4>3 Comments:</h4>{}</div>',
        '<div class="blogComment"><a name="{n}"></a>{br}<br><div class="byline"><a href="#{n}">#'
        "</a> posted by "
        '<span class="anon-comment-author">{name}</span> : {date}</div></div>',
    ),
    "blogger-threaded": (
        '<div class="comments" id="comments"><div class="comments-content"><div id="comment-holder">'
        '<div class="comment-thread toplevel-thread"><ol id="top-ra">{}</ol></div></div></div></div>',
        '<li class="comment" id="c{n}"><div class="comment-block"><div class="comment-header">'
        '<cite class="user">'
        '{name}</cite><span class="icon user"></span><span class="datetime secondary-text">'
        '<a href="#c{n}">{date}'
        '</a></span></div><p class="comment-content">{br}</p><span class="comment-actions secondary-text">'
        '<a class="comment-reply">Reply</a></span></div>'
        '<div class="comment-replybox-single" id="c{n}-ce"></div></li>',
    ),
    "typepad": (
        '<div class="comments" id="all-comments"><h3 class="comments-header">Comments</h3>'
        '<div class="comments-content">{}</div></div>',
        '<a id="c6a00d{n}"></a><div class="comment comment-odd" id="comment-6a00d8341c{n}">'
        '<div class="comment-content" id="comment-6a00d8341c{n}-content"><span>{p}</span></div>'
        '<p class="comment-footer">Posted by: {name} | '
        '<a href="#comment-6a00d8341c{n}">{date} at 09:05 AM</a>'
        "</p></div>",
    ),
    "movable-type-2": (
        '<div class="comments-head"><a name="comments"></a>Comments</div>{}',
        '<div class="comments-body">{p}<span class="comments-post">Posted by {name} at {date} 09:05 AM'
        "</span></div>",
    ),
    "drupal-6": (
        '<div id="comments">{}</div>',
        '<a id="comment-{n}"></a><div class="comment comment-published"><h3>'
        '<a href="#comment-{n}">A subject</a>'
        '</h3><div class="submitted">Submitted by {name} (not verified) on Thu, 03/{day}/2019 - 09:05.</div>'
        '<div class="content">{p}</div><ul class="links"><li class="comment_reply"><a href="/r">reply'
        "</a></li>"
        "</ul></div>",
    ),
    "drupal-9": (
        '<section class="field field--name-comment field--type-comment comment-wrapper"><h2>Comments</h2>{}'
        "</section>",
        '<article id="comment-{n}" class="comment js-comment by-anonymous"><footer class="comment__meta">'
        '<p class="comment__author"><span>{name} (not verified)</span></p><p class="comment__time">{date}</p>'
        '</footer><div class="comment__content"><h3><a href="/comment/{n}#comment-{n}">A subject</a></h3>'
        '<div class="text-formatted field field--name-comment-body field__item">{p}</div></div></article>',
    ),
    "typecho": (
        '<div id="comments"><h3>已有 3 条评论</h3><ol class="comment-list">{}</ol></div>',
        '<li itemscope itemtype="http://schema.org/UserComments" id="comment-{n}" class="comment-body '
        'comment-parent"><div class="comment-author" itemprop="creator">'
        '<cite class="fn" itemprop="name">{name}'
        '</cite></div><div class="comment-meta"><a href="#comment-{n}"><time itemprop="commentTime" '
        'datetime="{iso}">{date}</time></a></div>'
        '<div class="comment-content" itemprop="commentText">{p}</div>'
        '<div class="comment-reply"><a href="?replyTo={n}">回复</a></div></li>',
    ),
    "serendipity": (
        '<div class="serendipity_comments serendipity_section_comments">{}</div>',
        '<a id="c{n}"></a><div id="serendipity_comment_{n}" class="serendipity_comment comment_oddbox">'
        '<div class="serendipity_commentBody">{br}</div><div class="serendipity_comment_source">'
        '<a class="comment_source_trace" href="#c{n}">#1</a> <span class="comment_source_author">{name}'
        "</span> on "
        '<span class="comment_source_date">2019-03-{day} 09:05</span> (<a href="#f">Reply</a>)</div></div>',
    ),
    "textpattern": (
        '<h3 id="comment">Comment</h3><ol class="comments">{}</ol>',
        '<li>{p}<p class="small">— {name} · {date} · <a href="#c0000{n}" id="c0000{n}">#</a></p></li>',
    ),
    "dotclear-2": (
        '<div id="comments"><h3>Commentaires</h3><dl>{}</dl></div>',
        '<dt id="c{n}" class="odd"><a href="#c{n}" class="comment-number">1.'
        "</a> Le jeudi {day} mars 2019, 09:05 "
        'par {name}</dt><dd class="odd">{p}</dd>',
    ),
    "dotclear-1": (
        '<div id="comments"><h3 id="co">Commentaires</h3>{}</div>',
        '<p id="c{n}" class="comment-info"><span class="comment-number"><a href="#c{n}">1.</a>'
        "</span> Le jeudi "
        "{day} mars 2019 à 09:05, par <strong>{name}</strong></p><blockquote>{p}</blockquote>",
    ),
    "livejournal": (
        '<div id="Comments">{}</div>',
        '<div id="ljcmt{n}" style="margin-left: 0px"><table class="talk-comment"><tr><td class="cmtbar">'
        '<span class="ljuser"><a href="https://u.example/"><b>{name}</b></a></span><br><span>{date} 09:05 am '
        '(UTC)</span> (<a href="?thread={n}#t{n}">Link</a>)</td></tr><tr><td>{br}<p>('
        '<a href="?r">Reply to this'
        '</a>) (<a href="?t">Thread</a>)</p></td></tr></table></div>',
    ),
    "squarespace": (
        '<div class="squarespace-comments"><div class="comment-list">{}</div></div>',
        '<div class="comment" id="comment-5c8a1f{n}"><div class="comment-header"><div class="meta">'
        '<span class="author">{name}</span> <span class="timesince" data-date="{ms}">5 years ago</span>'
        '<span class="controls">Like</span></div></div><div class="comment-body">{p}</div></div>',
    ),
    "staticman": (
        '<section id="static-comments"><div class="js-comments">{}</div></section>',
        '<article id="comment{n}" class="js-comment comment"><div class="comment__content-wrapper">'
        '<h3 class="comment__author">{name}</h3><p class="comment__date"><a href="#comment{n}">'
        '<time datetime="{iso}">{date}</time></a></p>{p}</div></article>',
    ),
    "microformats": (
        "<ul>{}</ul>",
        '<li class="p-comment h-cite"><a class="p-author h-card" href="https://a.example/">{name}</a>'
        '<div class="e-content p-name">{p}</div><time class="dt-published" datetime="{iso}">then</time></li>',
    ),
    "microdata": (
        "<div>{}</div>",
        '<div itemscope itemtype="https://schema.org/Comment"><span itemprop="author">{name}</span>'
        '<meta itemprop="dateCreated" content="{iso}"><div itemprop="text">{p}</div></div>',
    ),
    "bootstrap": (
        '<div id="comments"><h4>Comments</h4>{}</div>',
        '<div class="media mb-4"><img src="/a.png"><div class="media-body"><h5 class="mt-0">{name} '
        '<small class="text-muted">{date}</small></h5>{p}</div></div>',
    ),
    "text-named-comment": (
        '<div id="comments"><ul>{}</ul></div>',
        '<li><div class="who"><b>{name}</b> on {date}</div><div class="comment">{p}</div></li>',
    ),
    "one-line-byline": (
        '<section class="comments"><h2>Comments</h2>{}</section>',
        '<div class="comment"><p>On {date}, {name} wrote:</p>{p}</div>',
    ),
    "quotations": (
        '<section id="comments"><h2>Comments</h2>{}</section>',
        "<blockquote>{p}<footer>{name}, {date}</footer></blockquote>",
    ),
    "headings": ("<h2>3 comments</h2>{}", "<h4>{name} – {date}</h4>{p}<hr>"),
    "utility-classes": (
        '<section><h2 class="text-xl">Comments (3)</h2><div class="space-y-4">{}</div></section>',
        '<div class="rounded p-4"><div class="flex"><span class="font-bold">{name}</span>'
        '<span class="text-sm">{date}</span></div><div class="mt-2">{p}</div></div>',
    ),
    "details-around-all": (
        '<ol class="commentlist">{}</ol>',
        '<li class="comment" id="comment-{n}"><div class="comment-details"><div class="comment-meta">'
        '<span class="fn">{name}</span> <span class="date">{date}</span></div>{p}</div></li>',
    ),
    "text-in-byline": (
        '<ol class="commentlist">{}</ol>',
        '<li class="comment" id="comment-{n}"><div class="comment-meta"><b class="fn">{name}</b> '
        '<span class="meta-text">left these words on</span> <time>{date}</time></div>{p}</li>',
    ),
    "spanish": (
        '<div id="comentarios">{}</div>',
        '<div class="comentario"><div class="autor">{name}</div>'
        '<div class="fecha">{day} de marzo de 2019</div>'
        '<div class="texto">{p}</div></div>',
    ),
}
NAMELESS = (
    '<div class="k9">{}</div>',
    '<div class="q1"><div class="q2"><span class="q3">{name}</span> <span class="q4">{date}</span></div>'
    '<div class="q5">{p}</div><div class="q6">Vastaa viestiin</div></div>',
)
FORM = (
    '<div id="respond" class="comment-respond"><h3>Leave a Reply</h3><form id="commentform">'
    '<p class="comment-notes">Your address stays private.</p><div class="comment"><label>Comment</label>'
    '<textarea id="comment"></textarea></div></form></div>'
)
SIDEBAR = (
    '<div id="sidebar"><h2>Recent comments</h2><ul id="recentcomments"><li class="comment" id="comment-9">'
    '<cite class="fn">Zed</cite> <time>1 May 2020</time><p>Said under another post.</p></li></ul></div>'
)


def written(template, said, **more):
    return template.format(
        n=said.n,
        name=said.name,
        day=said.day,
        date=f"March {said.day}, 2019",
        iso=f"2019-03-{said.day}T09:05:00+01:00",
        ms=(1551431100 + (said.day - 1) * 86400) * 1000,
        p="".join(f"<p>{paragraph}</p>" for paragraph in said.paragraphs),
        br="<br><br>".join(said.paragraphs),
        **more,
    )


def page(after="", post="<p>The water came over the quay at noon.</p>"):
    html = (
        '<html lang="en"><title>Spring tide</title><body class="single has-comments"><div id="main"><article>'
        '<h1>Spring tide</h1><p class="meta"><span class="author">Mo</span> <time>March 13, 2019</time> '
        f'<a class="comments-link" href="#comments">3 comments</a></p><div class="entry-content">{post}</div>'
        f"</article>{after}{FORM}</div>{SIDEBAR}"
    )
    return Document(URL, html.encode(), "text/html; charset=utf-8")


def themed(theme, talk=TALK):
    section, comment = theme
    return page(section.format("".join(written(comment, said) for said in talk)))
