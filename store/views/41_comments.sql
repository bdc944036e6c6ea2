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
        'pingback': comment.pingback} AS comment, last_seen, place
FROM (SELECT *, row_number() OVER (PARTITION BY blog, post_key, comment.id ORDER BY last_seen DESC NULLS FIRST) AS turn
      FROM every);

-- A harvest's comments, then those that only exports have. A harvested one takes what it lacks from its exported copy.
-- `page` is set for an exported comment on no post that is held.
-- Places are numbered only here: each window over harvested_comments doubles the time that older clients take to plan it.
CREATE OR REPLACE VIEW all_comments AS
SELECT blog, post_key, record_id, gone, comment, page,
       row_number() OVER (PARTITION BY blog, post_key ORDER BY is_exported, last_seen NULLS FIRST, place, comment.id) AS place
FROM (
    SELECT h.blog, h.post_key, h.record_id, h.gone, page, false AS is_exported, last_seen, h.place,
           {'id': comment.id, 'parent': coalesce(comment.parent, j.parent), 'author': coalesce(comment.author, j.author),
            'published': coalesce(comment.published, j.published), 'text': comment.text,
            'pingback': comment.pingback} AS comment
    FROM harvested_comments h
    LEFT JOIN (FROM joined_comments JOIN placed_threads USING (blog, post_key, record_id) WHERE is_harvested) j
        ON j.blog = h.blog AND j.post_key = h.post_key AND j.id = comment.id
    UNION ALL
    SELECT blog, post_key, record_id, gone, page, true, NULL, j.place,
           {'id': id, 'parent': parent, 'author': author, 'published': published, 'text': comment.text,
            'pingback': comment.pingback}
    FROM joined_comments j JOIN placed_threads USING (blog, post_key, record_id)
    JOIN exported_comments USING (record_id, digest) WHERE NOT is_harvested)
UNION ALL
SELECT blog, post_key, record_id, gone, comment, page, place + 1
FROM exported_comments JOIN placed_threads USING (record_id) WHERE checksum IS NULL;

CREATE OR REPLACE VIEW current_comments AS FROM all_comments WHERE NOT comment_is_withheld(blog, post_key, comment);

CREATE OR REPLACE VIEW blog_comments AS
SELECT coalesce(r.post.url, page.url) AS post_url, coalesce(page.blog, k.blog) AS blog, k.place, comment.id, comment.parent,
       comment.author, comment.published, instant(comment.published) AS published_at, comment.text, comment.pingback,
       f.warc_file, f.warc_offset, k.record_id, k.gone, coalesce(f.restricted, false) AS restricted, x.file AS export_file,
       coalesce(r.post.title, page.title) AS post_title
FROM current_comments k
LEFT JOIN current_readings c USING (blog, post_key)
LEFT JOIN post_readings r ON r.blog = c.blog AND r.page_key = c.page_key AND r.digest = c.digest
LEFT JOIN fetches f ON f.record_id = k.record_id
LEFT JOIN (SELECT record_id, file FROM export_records) x ON x.record_id = k.record_id
WHERE c.digest IS NOT NULL OR k.post_key IN (
    SELECT post_key FROM placed_threads WHERE page IS NOT NULL AND NOT is_withheld(post_key)) AND page IS NOT NULL;
