-- Whether two pages show one post: by its title, its first or last words, or its exact time.
CREATE OR REPLACE MACRO are_alike(one, other) AS coalesce(
    one.title = other.title OR left(one.text, 100) = left(other.text, 100) AND one.text <> ''
    OR right(one.text, 100) = right(other.text, 100) AND length(one.text) > 300
    OR one.published = other.published AND contains(one.published, 'T') AND NOT contains(one.published, 'T00:00:00'),
    false);

-- Sites also redirect a deleted post to some other one, or every post to a notice. Neither is a move.
CREATE OR REPLACE VIEW false_moves AS
SELECT blog, page_key FROM (
    SELECT p.blog, p.page_key, bool_or(are_alike(was.post, now.post)) AS is_alike, count(now.digest) > 0 AS is_read,
           count(*) OVER (PARTITION BY p.blog, p.moved_to) AS arrivals
    FROM blog_pages p JOIN post_readings was USING (blog, page_key)
    LEFT JOIN post_readings now ON (now.blog, now.page_key) = (p.blog, p.moved_to)
    WHERE p.state = 'moved' GROUP BY p.blog, p.page_key, p.moved_to)
WHERE NOT is_alike AND (is_read OR arrivals > 1);

-- A post whose old URL now redirects continues under the new one.
CREATE OR REPLACE VIEW placed_readings AS
SELECT *, moved OR page_key = post_key AS is_version FROM (
    SELECT blog, page_key, digest, named, r.fetched_at, read_at, p.listed, p.post_shaped,
           list_sort(coalesce(p.routes, ['feed'])) AS routes, p.entry ->> 'published_raw' AS published_raw,
           coalesce(p.state = 'gone', false) OR (lost_to IS NOT NULL AND p.flag IS NULL) AS gone,
           coalesce(p.state = 'moved', false) AND lost_to IS NULL AS moved,
           coalesce(CASE WHEN lost_to IS NULL THEN p.moved_to END, r.post_key) AS post_key,
           CASE WHEN p.state <> 'moved' OR lost_to THEN p.flag END AS page_flag, p.reason AS page_reason
    FROM post_readings r LEFT JOIN blog_pages p USING (blog, page_key)
    LEFT JOIN (SELECT *, true AS lost_to FROM false_moves) USING (blog, page_key));

-- `held_back` is null until a reading has been checked.
CREATE OR REPLACE VIEW checked_readings AS
SELECT p.*, flag, flag_reason, held_back FROM placed_readings p LEFT JOIN version_checks USING (blog, page_key, digest);

CREATE OR REPLACE VIEW dated_readings AS
SELECT *, least(fetched_at, earliest) AS first_fetched_at FROM checked_readings
LEFT JOIN (SELECT blog, page_key, digest, min(fetched_at) AS earliest FROM replaced_readings GROUP BY ALL)
    USING (blog, page_key, digest);

-- The latest good reading of each post at its own URL. Of exact copies only one is kept,
-- unless the blog itself gives them different names.
-- Its flags are its own, plus the flag of whatever the blog currently shows in its place.
CREATE OR REPLACE VIEW readings_by_blog AS
WITH of_each_post AS (
    SELECT *, greatest(1, count(DISTINCT digest) FILTER (is_version) OVER (PARTITION BY blog, post_key)) AS versions,
           regexp_extract(post_key, '([^/]*?)(\.[a-z]{3,5})?$', 1) AS slug,
           (gone, NOT named, listed IS NOT TRUE, post_shaped IS NOT TRUE, length(post_key), post_key) AS preference,
           first_value(coalesce(page_flag, flag)) OVER newest AS last_flag,
           first_value(CASE WHEN page_flag IS NULL THEN flag_reason ELSE page_reason END) OVER newest AS last_reason
    FROM checked_readings
    WINDOW newest AS (PARTITION BY blog, post_key
                      ORDER BY moved, page_key = post_key DESC, gone, fetched_at DESC, read_at DESC, page_key)
    QUALIFY row_number() OVER (
        PARTITION BY blog, post_key
        ORDER BY held_back IS TRUE, held_back IS NULL,
                 moved, page_key = post_key DESC, gone, fetched_at DESC, read_at DESC, page_key) = 1
)
SELECT * REPLACE (coalesce(last_reason, flag_reason) AS flag_reason),
       list_distinct([flag]) AS own_flags, list_sort(list_distinct([flag, last_flag])) AS flags,
       is_withheld(page_key) OR is_withheld(post_key) AS withheld
FROM of_each_post
WINDOW copies AS (PARTITION BY blog, digest ORDER BY preference),
       namesakes AS (PARTITION BY blog, digest, slug ORDER BY preference)
QUALIFY row_number() OVER copies = 1 OR (named AND NOT gone AND row_number() OVER namesakes = 1);

-- A blog in a folder lies within a blog at the site's root, and both may read one post. It is the inner blog's,
-- unless only the outer one has a good reading of it or has seen it since that day.
CREATE OR REPLACE VIEW latest_readings AS
FROM readings_by_blog
QUALIFY row_number() OVER (
    PARTITION BY regexp_extract(blog, '//(?:www\.)?([^/]*)', 1), post_key
    ORDER BY held_back IS TRUE, epoch_ms(fetched_at) // 86400000 DESC, versions DESC, length(blog) DESC, blog) = 1;

CREATE OR REPLACE VIEW current_readings AS FROM latest_readings WHERE NOT withheld;

-- Every comment that a page has shown. A teaser or a notice in its place does not make any count as gone.
CREATE OR REPLACE VIEW page_comments AS
WITH pages AS (
    SELECT blog, page_key, digest, post_key, gone, held_back IS TRUE AS held_back,
           NOT moved AND fetched_at >= coalesce(
               max(fetched_at) FILTER (held_back IS NOT TRUE) OVER page, fetched_at) AND (
               held_back IS TRUE OR row_number() OVER (
                   page ORDER BY held_back IS TRUE, fetched_at DESC, read_at DESC) = 1) AS is_latest
    FROM checked_readings WINDOW page AS (PARTITION BY blog, page_key)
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

-- The comments on a post's pages, or else in a comment feed; and then those that only earlier captures have.
CREATE OR REPLACE VIEW all_comments AS
WITH seen AS MATERIALIZED (FROM page_comments), on_pages AS MATERIALIZED (
    FROM seen WHERE is_latest
    QUALIFY row_number() OVER (PARTITION BY blog, post_key, comment.id ORDER BY gone, held_back, page) = 1
), shown AS MATERIALIZED (
    SELECT blog, post_key, comment, record_id, gone,
           row_number() OVER (PARTITION BY blog, post_key ORDER BY page, place) AS place FROM on_pages
    UNION ALL
    SELECT blog, post_key, comment, record_id, (blog, post_key) IN (SELECT blog, page_key FROM blog_pages WHERE state = 'gone'),
           row_number() OVER (PARTITION BY blog, post_key ORDER BY instant(comment.published), id)
    FROM feed_comments ANTI JOIN on_pages USING (blog, post_key) WHERE id = comment.id
), earlier AS MATERIALIZED (
    SELECT *, min(fetched_at) OVER (PARTITION BY blog, post_key, comment.id, comment.text) AS since FROM (
        SELECT blog, post_key, comment, record_id, fetched_at, place FROM seen WHERE NOT is_latest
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
    SELECT *, NULL::TIMESTAMPTZ AS last_seen FROM shown
    UNION ALL SELECT blog, post_key, comment, record_id, true, place, fetched_at FROM lost
)
SELECT blog, post_key, record_id, gone,
       {'id': comment.id || CASE WHEN turn > 1 THEN '~' || turn ELSE '' END, 'parent': comment.parent,
        'author': comment.author, 'published': comment.published, 'text': comment.text,
        'pingback': comment.pingback} AS comment,
       row_number() OVER (PARTITION BY blog, post_key ORDER BY last_seen NULLS FIRST, place, comment.id) AS place
FROM (SELECT *, row_number() OVER (PARTITION BY blog, post_key, comment.id ORDER BY last_seen DESC NULLS FIRST) AS turn
      FROM every);

CREATE OR REPLACE VIEW current_comments AS FROM all_comments WHERE NOT comment_is_withheld(blog, post_key, comment);

CREATE OR REPLACE VIEW blog_posts AS
SELECT r.post.url, blog, r.post.title, r.post.published, instant(r.post.published) AS published_at,
       c.published_raw, c.routes, r.post.author, r.post.tags, r.normal_tags, r.post.language, r.post.text, r.post.html, r.post.links,
       r.post.media, coalesce(k.comments, []) AS comments, r.post.sources, r.post.disagreements, visible_markup(c.post_key, r.post.markup) AS markup,
       r.post.fields, r.post.failed_checks, r.post.warnings, c.versions, c.gone, r.fetched_at, f.warc_file, f.warc_offset, r.record_id,
       c.flags, c.flag_reason, coalesce(f.restricted, false) AS restricted
FROM current_readings c
LEFT JOIN (SELECT blog, post_key, list(struct_insert(comment, gone := gone) ORDER BY place) AS comments
           FROM current_comments GROUP BY ALL) k
    USING (blog, post_key)
JOIN post_readings r USING (blog, page_key, digest)
LEFT JOIN fetches f ON f.record_id = r.record_id;

CREATE OR REPLACE VIEW blog_post_versions AS
WITH versions AS (
    SELECT p.* REPLACE (min(first_fetched_at) OVER same AS first_fetched_at), now.post.url, p.digest = c.digest AS is_current
    FROM dated_readings p
    JOIN current_readings c USING (blog, post_key)
    JOIN post_readings now ON (now.blog, now.page_key, now.digest) = (c.blog, c.page_key, c.digest)
    WHERE p.is_version OR p.page_key = c.page_key
    WINDOW same AS (PARTITION BY p.blog, p.post_key, p.digest)
    QUALIFY row_number() OVER (same ORDER BY p.fetched_at DESC) = 1
)
SELECT v.url, blog, r.fetched_at, r.post.title, r.post.text, r.post.html, f.warc_file, f.warc_offset, r.record_id,
       row_number() OVER (PARTITION BY blog, v.post_key ORDER BY first_fetched_at, v.read_at) AS version,
       is_current AS "current", list_distinct([flag]) AS flags, flag_reason, first_fetched_at,
       r.post.published, r.post.author
FROM versions v JOIN post_readings r USING (blog, page_key, digest)
LEFT JOIN fetches f ON f.record_id = r.record_id;

CREATE OR REPLACE VIEW blog_comments AS
SELECT r.post.url AS post_url, blog, k.place, comment.id, comment.parent, comment.author, comment.published,
       instant(comment.published) AS published_at, comment.text, comment.pingback,
       f.warc_file, f.warc_offset, k.record_id, k.gone
FROM current_comments k
JOIN current_readings c USING (blog, post_key)
JOIN post_readings r USING (blog, page_key, digest)
LEFT JOIN fetches f ON f.record_id = k.record_id;

-- A link to a held post's comments, or the post's short link, is no post of its own.
CREATE OR REPLACE VIEW linked_pages AS
SELECT *, state <> 'post' AND (blog, rtrim(regexp_replace(page_key,
           '(?i)/(comment-page-\d+|comments/page/\d+)|\b(replyto(com)?|showComment|comment_?page|cpage|unapproved)=[^&]*&?',
           '', 'g'), '?&')) IN (
       SELECT blog, unnest([page_key, coalesce(short_link(entry ->> 'guid'), page_key)])
       FROM blog_pages WHERE state = 'post') AS is_comment_link
FROM blog_pages;

CREATE OR REPLACE VIEW blog_misses AS
SELECT blog, url, routes, coalesce(nullif(reason, 'withheld by the curator'), 'not fetched yet') AS reason,
       routes = ['link'] AND lost AS broken_link,
       state = 'skipped' AS left_out,
       (blog, page_key) IN (SELECT blog, page_key FROM post_readings) AS kept_from_feed
FROM linked_pages
WHERE state IN ('pending', 'failed', 'skipped', 'trap') AND (listed OR post_shaped) AND NOT is_comment_link
  AND NOT is_withheld(page_key);

CREATE OR REPLACE VIEW latest_harvests AS
SELECT blog, title, feed, generator, claimed_posts, harvested_at, stopped, problem, warnings,
       is_withheld(regexp_replace(blog, '^https?://(www\d?\.)?|/+$', '', 'g')) AS withheld
FROM (FROM blog_harvests QUALIFY row_number() OVER (PARTITION BY blog ORDER BY alias, harvested_at DESC) = 1);

-- Each mention of a view is planned and run separately, so blog_misses is mentioned once.
CREATE OR REPLACE VIEW blogs AS
SELECT blog, title, feed, generator, coalesce(posts, 0) AS posts, coalesce(missed, 0) AS missed,
       coalesce(left_out, 0) AS left_out, coalesce(broken_links, 0) AS broken_links,
       claimed_posts, harvested_at, stopped, problem, warnings, withheld
FROM latest_harvests
LEFT JOIN (SELECT blog, count(*) AS posts FROM current_readings GROUP BY blog) USING (blog)
LEFT JOIN (SELECT blog, count(*) FILTER (NOT m.broken_link AND NOT m.left_out) AS missed,
                  count(*) FILTER (m.left_out) AS left_out, count(*) FILTER (m.broken_link) AS broken_links
           FROM blog_misses m GROUP BY blog) USING (blog);
