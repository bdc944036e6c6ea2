-- Every comment that a page has shown. A teaser or a notice in its place does not make any count as gone.
CREATE OR REPLACE VIEW page_comments AS
WITH pages AS (
    SELECT blog, page_key, digest, post_key, gone, held_back IS TRUE AS held_back,
           NOT moved AND fetched_at >= coalesce(
               max(fetched_at) FILTER (held_back IS NOT TRUE) OVER page, fetched_at) AND (
               held_back IS TRUE OR row_number() OVER (
                   page ORDER BY held_back IS TRUE, fetched_at DESC, read_at DESC) = 1) AS is_latest
    FROM checked_readings WHERE NOT is_exported WINDOW page AS (PARTITION BY blog, page_key)
), lists AS (
    SELECT pages.*, comments, record_id, fetched_at FROM pages JOIN post_readings USING (blog, page_key, digest)
    UNION ALL SELECT pages.* REPLACE (false AS is_latest), comments, record_id, fetched_at
    FROM pages JOIN replaced_readings USING (blog, page_key, digest)
)
SELECT blog, post_key, unnest(comments) AS comment, record_id, fetched_at, is_latest, gone, held_back,
       (instant(comments[1].published), page_key <> post_key, length(page_key), page_key) AS page,
       generate_subscripts(comments, 1) AS place
FROM lists;

CREATE OR REPLACE MACRO letters(text) AS regexp_replace(lower(coalesce(text, '')), '[^\pL\pN]+', '', 'g');
CREATE OR REPLACE MACRO word_set(text) AS list_distinct(regexp_extract_all(lower(text), '\p{Han}|\p{Hiragana}|\p{Katakana}|[\pL\pN]+'));

-- An edit keeps the comment's author and most of its words. A removal notice or an excerpt does not.
CREATE OR REPLACE MACRO is_edit_of(later, earlier) AS
    coalesce(later.author = earlier.author, true)
    AND 2 * len(list_intersect(word_set(later.text), word_set(earlier.text))) >= len(word_set(earlier.text))
    AND length(later.text) >= 0.8 * length(earlier.text)
    OR later.text = earlier.text;

-- A new theme may give a comment another id, and its time in another form.
CREATE OR REPLACE MACRO gist(comment) AS letters(comment.author) || ' ' || left(letters(comment.text), 60);

-- Every version of the comments that services keep. One is gone if the last whole reading of its thread lacks it.
CREATE OR REPLACE VIEW placed_service_comments AS
SELECT blog, post_key, service, comment, record_id, fetched_at, place,
       (gone OR fetched_at < whole_at) IS TRUE AS gone,
       row_number() OVER (PARTITION BY blog, post_key, service, comment.id ORDER BY fetched_at DESC, page_key) = 1
           AS is_latest
FROM service_comments
JOIN (SELECT blog, page_key, arg_max(post_key, fetched_at) AS post_key, bool_or(gone) AS gone
      FROM placed_readings WHERE NOT is_exported GROUP BY blog, page_key) USING (blog, page_key)
LEFT JOIN (SELECT blog, page_key, service, max(fetched_at) AS whole_at FROM thread_readings WHERE is_whole GROUP BY ALL)
    USING (blog, page_key, service);

-- The comments on a post's pages, or else in a comment feed; those that a service keeps; and then those that only
-- earlier captures have. Of a comment that both the blog and a service have, the service's copy is taken.
CREATE OR REPLACE VIEW harvested_comments AS
WITH seen AS MATERIALIZED (FROM page_comments), on_pages AS MATERIALIZED (
    FROM seen WHERE is_latest
    QUALIFY row_number() OVER (PARTITION BY blog, post_key, comment.id ORDER BY gone, held_back, page) = 1
), on_blog AS MATERIALIZED (
    SELECT blog, post_key, comment, record_id, gone,
           row_number() OVER (PARTITION BY blog, post_key ORDER BY page, place) AS place FROM on_pages
    UNION ALL
    SELECT blog, post_key, comment, record_id, (blog, post_key) IN (SELECT blog, page_key FROM blog_pages WHERE state = 'gone'),
           row_number() OVER (PARTITION BY blog, post_key ORDER BY instant(comment.published), id)
    FROM feed_comments ANTI JOIN on_pages USING (blog, post_key) WHERE id = comment.id
), from_services AS MATERIALIZED (FROM placed_service_comments
), likenesses AS MATERIALIZED (  -- `turn` pairs off those that say the same
    SELECT blog, post_key, is_served, comment.id, likeness,
           row_number() OVER (PARTITION BY blog, post_key, is_served, likeness ORDER BY gone, place, comment.id) AS turn
    FROM (SELECT *, unnest(['#' || comment.id, gist(comment), CASE WHEN length(letters(comment.text)) > 60
                                                                   THEN letters(comment.text) END]) AS likeness
          FROM (SELECT blog, post_key, comment, gone, place, true AS is_served FROM from_services WHERE is_latest
                UNION ALL SELECT blog, post_key, comment, gone, place, false
                FROM on_blog SEMI JOIN from_services USING (blog, post_key)))
), twins AS MATERIALIZED (
    SELECT blog, post_key, own.id, arg_min(served.id, (served.id <> own.id, served.id)) AS twin
    FROM likenesses own JOIN likenesses served USING (blog, post_key, likeness, turn)
    WHERE served.is_served AND NOT own.is_served GROUP BY blog, post_key, own.id
), shown AS MATERIALIZED (
    SELECT c.blog, c.post_key, record_id, gone, place,
           {'id': comment.id, 'parent': coalesce(above.twin, comment.parent), 'author': comment.author,
            'published': comment.published, 'text': comment.text, 'pingback': comment.pingback} AS comment,
           instant(min(comment.published) OVER (PARTITION BY c.blog, c.post_key)) AS since, '' AS service
    FROM on_blog c ANTI JOIN twins ON (twins.blog, twins.post_key, twins.id) = (c.blog, c.post_key, comment.id)
    LEFT JOIN twins above ON (above.blog, above.post_key, above.id) = (c.blog, c.post_key, comment.parent)
    UNION ALL
    SELECT blog, post_key, record_id, gone, place, comment,
           instant(min(comment.published) OVER (PARTITION BY blog, post_key, service)), service
    FROM from_services WHERE is_latest
), earlier AS MATERIALIZED (
    SELECT *, min(fetched_at) OVER (PARTITION BY blog, post_key, comment.id, comment.text) AS since FROM (
        SELECT blog, post_key, comment, record_id, fetched_at, place FROM seen WHERE NOT is_latest
        UNION ALL SELECT blog, post_key, comment, record_id, fetched_at, place FROM from_services WHERE NOT is_latest
        UNION ALL SELECT blog, post_key, comment, record_id, f.fetched_at, 0
        FROM feed_comments JOIN fetches f USING (record_id)
        WHERE id <> comment.id OR (blog, post_key) IN (SELECT blog, post_key FROM on_pages))
    QUALIFY row_number() OVER (PARTITION BY blog, post_key, comment.id, comment.text ORDER BY fetched_at DESC) = 1
), later AS MATERIALIZED (
    SELECT blog, post_key, any_value(comment) AS comment, max(fetched_at) AS fetched_at, min(since) AS since FROM (
        SELECT blog, post_key, comment, 'infinity'::TIMESTAMPTZ AS fetched_at, 'infinity'::TIMESTAMPTZ AS since
        FROM shown SEMI JOIN earlier USING (blog, post_key)
        UNION ALL SELECT blog, post_key, comment, fetched_at, since FROM earlier) sighting
    GROUP BY blog, post_key, sighting.comment.id, sighting.comment.text
), lost AS (
    SELECT e.* FROM earlier e
    ANTI JOIN later same ON (same.blog, same.post_key, same.comment.id) = (e.blog, e.post_key, e.comment.id)
        AND same.fetched_at > e.fetched_at AND is_edit_of(same.comment, e.comment)
    ANTI JOIN later twin ON (twin.blog, twin.post_key, gist(twin.comment)) = (e.blog, e.post_key, gist(e.comment))
        AND twin.since > e.fetched_at  -- and so the two were never shown together
        AND (length(e.comment.text) > 30  -- someone may well have said “Thanks!” twice
             OR twin.comment.published IS NOT DISTINCT FROM e.comment.published
             OR length(twin.comment.published) IS DISTINCT FROM length(e.comment.published))
), every AS (
    SELECT blog, post_key, comment, record_id, gone,
           row_number() OVER (PARTITION BY blog, post_key
                              ORDER BY gone AND service <> '', since NULLS FIRST, service, place, comment.id) AS place,
           NULL::TIMESTAMPTZ AS last_seen FROM shown
    UNION ALL SELECT blog, post_key, comment, record_id, true, place, fetched_at FROM lost
)
SELECT blog, post_key, record_id, gone,
       {'id': comment.id || CASE WHEN turn > 1 THEN '~' || turn ELSE '' END, 'parent': comment.parent,
        'author': comment.author, 'published': comment.published, 'text': comment.text,
        'pingback': comment.pingback} AS comment,
       row_number() OVER (PARTITION BY blog, post_key ORDER BY last_seen NULLS FIRST, place, comment.id) AS place
FROM (SELECT *, row_number() OVER (PARTITION BY blog, post_key, comment.id ORDER BY last_seen DESC NULLS FIRST) AS turn
      FROM every);

-- Each exported comment in its latest version, with the post that has its page key, or that this key leads to.
-- If there is none, the key stands for the post.
CREATE OR REPLACE VIEW placed_exported_comments AS
WITH posts AS MATERIALIZED (
    SELECT blog, page_key, arg_max({post_key: post_key, gone: gone}, (is_exported, fetched_at)) AS post
    FROM placed_readings GROUP BY blog, page_key
), leads AS (
    SELECT blog, page_key AS key, moved_to AS page_key FROM blog_pages WHERE state = 'moved' AND flag IS NULL
    UNION ALL SELECT blog, short_link(entry ->> 'guid'), page_key FROM blog_pages WHERE entry IS NOT NULL
    UNION ALL SELECT blog, unnest([short_link(exported.guid), post_key]), page_key FROM post_readings WHERE exported IS NOT NULL
), names AS (
    SELECT blog, key, unnest(arg_min(post, (is_led, post.gone, post.post_key))) FROM (
        SELECT blog, page_key AS key, post, false AS is_led FROM posts
        UNION ALL SELECT blog, key, post, true FROM leads JOIN posts USING (blog, page_key))
    GROUP BY blog, key
)
SELECT coalesce(n.blog, x.blog) AS blog, coalesce(post_key, page_key) AS post_key, record_id, gone IS TRUE AS gone,
       comment, place, service, x.fetched_at, CASE WHEN n.blog IS NULL THEN url END AS page_url
FROM exported_comments JOIN export_records x USING (record_id) LEFT JOIN names n ON n.key = page_key
QUALIFY row_number() OVER (PARTITION BY coalesce(n.blog, x.blog), coalesce(post_key, page_key), service, comment.id,
                                        comment.author ORDER BY x.fetched_at DESC, page_key, digest) = 1;

-- What shows two sources' comments to be one, surest first. A page's anchor has the id that an export gives.
CREATE OR REPLACE MACRO likenesses_of(comment) AS [
    'a' || nullif(regexp_extract(comment.id, '\d+$'), '') || ' ' || gist(comment),
    'b' || nullif(regexp_extract(comment.id, '^(?:\D*comment\D|c)?(\d+)$', 1), '') || ' ' ||
        CASE WHEN comment.pingback THEN '' ELSE letters(comment.author) END,
    'c' || CASE WHEN regexp_matches(comment.published, 'T\d\d:\d\d') AND NOT contains(comment.published, 'T00:00:00')
                THEN letters(comment.author) || ' ' || instant(comment.published) END,
    'd' || gist(comment),
    'e' || CASE WHEN length(letters(comment.text)) > 60 THEN letters(comment.text) END];

-- The steps to all_comments. Each is a view that mentions the last one once: older clients plan each mention
-- afresh, and each step multiplies their work on those before it. So harvested_comments is not among the steps.

-- Each comment that a harvest has read, in its latest version, if there are exported ones to compare it with.
CREATE OR REPLACE VIEW rival_comments AS
SELECT blog, coalesce(post_key, page_key) AS post_key, comment, instant(comment.published) AS said_at
FROM comment_readings JOIN (SELECT record_id, fetched_at FROM fetches ANTI JOIN export_records USING (record_id)) USING (record_id)
LEFT JOIN (SELECT blog, page_key, arg_max(post_key, fetched_at) AS post_key FROM placed_readings GROUP BY ALL) USING (blog, page_key)
WHERE EXISTS (FROM exported_comments)
QUALIFY row_number() OVER (PARTITION BY blog, coalesce(post_key, page_key), comment.id ORDER BY fetched_at DESC) = 1;

-- `row` names a comment within its post.
CREATE OR REPLACE VIEW sourced_comments AS
SELECT *, row_number() OVER (post ORDER BY source, fetched_at DESC, place, said_at, comment.id) AS row,
       min(source) OVER post < max(source) OVER post AS has_rivals
FROM (SELECT *, 0 AS source FROM rival_comments
      UNION ALL BY NAME SELECT *, CASE WHEN service = '' THEN 2 ELSE 1 END AS source FROM placed_exported_comments)
WINDOW post AS (PARTITION BY blog, post_key);

-- `turn` pairs off those that say the same.
CREATE OR REPLACE VIEW comment_likenesses AS
SELECT *, row_number() OVER (PARTITION BY blog, post_key, source, likeness ORDER BY row) AS turn
FROM (SELECT *, unnest(CASE WHEN has_rivals THEN likenesses_of(comment) ELSE [NULL] END) AS likeness FROM sourced_comments);

-- Each comment with its likeliest twin in an earlier source.
CREATE OR REPLACE VIEW twinned_comments AS
FROM (SELECT *, CASE WHEN likeness IS NOT NULL THEN nullif(min(row) OVER alike, row) END AS twin,
             min(source) OVER alike AS twins_source
      FROM comment_likenesses WINDOW alike AS (PARTITION BY blog, post_key, likeness, turn))
QUALIFY row_number() OVER (PARTITION BY blog, post_key, row ORDER BY twin IS NULL, twins_source, likeness) = 1;

-- `kept` is the row that stands for it.
CREATE OR REPLACE VIEW merged_comments AS
SELECT blog, post_key, source, row, comment, record_id, gone, page_url,
       CASE WHEN twin IS NOT NULL AND row_number() OVER (
           PARTITION BY blog, post_key, source, twin ORDER BY likeness, row) = 1 THEN twin ELSE row END AS kept
FROM twinned_comments;

-- A reply has a second row, which looks up the id that its parent now has.
CREATE OR REPLACE VIEW named_comments AS
SELECT *, kept_id || coalesce('~' || nullif(dense_rank() OVER (PARTITION BY blog, post_key, kept_id ORDER BY kept), 1), '') AS id,
       unnest(CASE WHEN comment.parent IS NULL OR source = 0 THEN [false] ELSE [false, true] END) AS asks
FROM (SELECT *, arg_min(comment.id, row) OVER (PARTITION BY blog, post_key, kept) AS kept_id FROM merged_comments);

CREATE OR REPLACE VIEW threaded_comments AS
SELECT *, CASE WHEN source = 0 THEN comment.parent WHEN asks THEN arg_min(id, row) FILTER (NOT asks) OVER (
              PARTITION BY blog, post_key, source, CASE WHEN asks THEN comment.parent ELSE comment.id END) END AS parent
FROM named_comments;

-- A row for each comment with its twins, from which it takes the parent, author or date that it lacks.
CREATE OR REPLACE VIEW joined_comments AS
SELECT blog, post_key, min(source) AS source, kept, arg_min(record_id, row) AS record_id, arg_min(gone, row) AS gone,
       {'id': id, 'parent': arg_min(parent, row) FILTER (parent <> id), 'author': arg_min(t.comment.author, row),
        'published': arg_min(t.comment.published, row), 'text': arg_min(t.comment.text, row),
        'pingback': arg_min(t.comment.pingback, row)} AS comment,
       min(page_url) AS page_url
FROM threaded_comments t GROUP BY blog, post_key, kept, id HAVING max(source) > 0;

-- A harvest's comments, then those that only a service's export has, then those that only the blog's export has.
-- `page_url` is set for an exported comment on no post that is held.
CREATE OR REPLACE VIEW all_comments AS
SELECT coalesce(h.blog, x.blog) AS blog, coalesce(h.post_key, x.post_key) AS post_key,
       coalesce(h.record_id, x.record_id) AS record_id, coalesce(h.gone, x.gone) AS gone,
       {'id': coalesce(h.comment.id, x.comment.id), 'parent': coalesce(h.comment.parent, x.comment.parent),
        'author': coalesce(h.comment.author, x.comment.author),
        'published': coalesce(h.comment.published, x.comment.published),
        'text': coalesce(h.comment.text, x.comment.text),
        'pingback': coalesce(h.comment.pingback, x.comment.pingback)} AS comment,
       row_number() OVER (PARTITION BY coalesce(h.blog, x.blog), coalesce(h.post_key, x.post_key)
                          ORDER BY h.place NULLS LAST, kept) AS place, page_url
FROM harvested_comments h
FULL JOIN joined_comments x
    ON x.blog = h.blog AND x.post_key = h.post_key AND CASE WHEN x.source = 0 THEN x.comment.id END = h.comment.id
WHERE h.blog IS NOT NULL OR x.source > 0;

CREATE OR REPLACE VIEW current_comments AS
FROM all_comments WHERE NOT comment_is_withheld(blog, post_key, comment) AND (page_url IS NULL OR NOT is_withheld(post_key));

CREATE OR REPLACE VIEW blog_comments AS
SELECT coalesce(r.post.url, s.url, page_url) AS post_url, coalesce(s.blog, k.blog) AS blog, k.place, comment.id, comment.parent,
       comment.author, comment.published, instant(comment.published) AS published_at, comment.text, comment.pingback,
       f.warc_file, f.warc_offset, k.record_id, k.gone, coalesce(f.restricted, false) AS restricted, x.file AS export_file,
       CASE WHEN c.digest IS NULL THEN coalesce(s.title, t.title) ELSE r.post.title END AS post_title
FROM current_comments k
LEFT JOIN current_readings c USING (blog, post_key)
LEFT JOIN post_readings r ON (r.blog, r.page_key, r.digest) = (c.blog, c.page_key, c.digest)
LEFT JOIN (SELECT page_key, url, blog, title FROM current_standing_pages) s
    ON s.page_key = CASE WHEN page_url IS NOT NULL THEN k.post_key END
LEFT JOIN fetches f ON f.record_id = k.record_id
LEFT JOIN (SELECT record_id, file FROM export_records) x ON x.record_id = k.record_id
LEFT JOIN (SELECT record_id, any_value(title) AS title FROM exported_comments GROUP BY record_id) t ON t.record_id = k.record_id
WHERE c.digest IS NOT NULL OR page_url IS NOT NULL;
