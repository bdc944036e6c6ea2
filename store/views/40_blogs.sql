-- A post whose old address now redirects continues under the new one.
CREATE OR REPLACE VIEW placed_readings AS
SELECT blog, page_key, digest, named, r.fetched_at, read_at, p.listed, p.post_shaped,
       list_sort(coalesce(p.routes, ['feed'])) AS routes, p.entry ->> 'published_raw' AS published_raw,
       coalesce(p.state = 'gone', false) AS gone, coalesce(p.state = 'moved', false) AS moved,
       coalesce(p.moved_to, r.post_key) AS post_key
FROM post_readings r LEFT JOIN blog_pages p USING (blog, page_key);

-- The latest reading of each post at its own address; of exact copies only one,
-- unless the blog itself gives them different names.
CREATE OR REPLACE VIEW latest_readings AS
WITH of_each_post AS (
    SELECT *, greatest(1, count(DISTINCT digest) FILTER (moved OR page_key = post_key)
                          OVER (PARTITION BY blog, post_key)) AS versions,
           regexp_extract(post_key, '([^/]*?)(\.[a-z]{3,5})?$', 1) AS slug,
           (gone, NOT named, listed IS NOT TRUE, post_shaped IS NOT TRUE, length(post_key), post_key) AS preference
    FROM placed_readings
    QUALIFY row_number() OVER (
        PARTITION BY blog, post_key
        ORDER BY moved, page_key = post_key DESC, gone, fetched_at DESC, read_at DESC, page_key) = 1
)
SELECT *, is_withheld(page_key) OR is_withheld(post_key) AS withheld FROM of_each_post
WINDOW copies AS (PARTITION BY blog, digest ORDER BY preference),
       namesakes AS (PARTITION BY blog, digest, slug ORDER BY preference)
QUALIFY row_number() OVER copies = 1 OR (named AND NOT gone AND row_number() OVER namesakes = 1);

CREATE OR REPLACE VIEW current_readings AS FROM latest_readings WHERE NOT withheld;

-- A post's comments are those on its own page and on its further pages, or else those in a comment feed.
CREATE OR REPLACE VIEW all_comments AS
WITH pages AS (
    SELECT blog, page_key, digest, post_key FROM placed_readings WHERE NOT moved
    QUALIFY row_number() OVER (PARTITION BY blog, page_key ORDER BY fetched_at DESC, read_at DESC) = 1
), shown AS (
    SELECT blog, pages.post_key, unnest(comments) AS comment, record_id,
           (instant(comments[1].published), page_key <> pages.post_key, length(page_key), page_key) AS page,
           generate_subscripts(comments, 1) AS place
    FROM pages JOIN post_readings USING (blog, page_key, digest)
)
SELECT blog, post_key, comment, record_id, row_number() OVER (PARTITION BY blog, post_key ORDER BY page, place) AS place
FROM (FROM shown QUALIFY row_number() OVER (PARTITION BY blog, post_key, comment.id ORDER BY page) = 1)
UNION ALL
SELECT blog, post_key, comment, record_id,
       row_number() OVER (PARTITION BY blog, post_key ORDER BY instant(comment.published), id)
FROM feed_comments ANTI JOIN shown USING (blog, post_key);

CREATE OR REPLACE VIEW current_comments AS FROM all_comments WHERE NOT comment_is_withheld(blog, post_key, comment);

CREATE OR REPLACE VIEW blog_posts AS
SELECT r.post.url, blog, r.post.title, r.post.published, instant(r.post.published) AS published_at,
       c.published_raw, c.routes, r.post.author, r.post.tags, r.normal_tags, r.post.language, r.post.text, r.post.html, r.post.links,
       r.post.media, coalesce(k.comments, []) AS comments, r.post.sources, r.post.disagreements, r.post.markup,
       r.post.fields, r.post.failed_checks, r.post.warnings, c.versions, c.gone, r.fetched_at, f.warc_file, f.warc_offset, r.record_id
FROM current_readings c
LEFT JOIN (SELECT blog, post_key, list(comment ORDER BY place) AS comments FROM current_comments GROUP BY ALL) k
    USING (blog, post_key)
JOIN post_readings r USING (blog, page_key, digest)
LEFT JOIN fetches f ON f.record_id = r.record_id;

CREATE OR REPLACE VIEW blog_post_versions AS
SELECT now.post.url, p.blog, r.fetched_at, r.post.title, r.post.text, r.post.html,
       f.warc_file, f.warc_offset, r.record_id
FROM placed_readings p
JOIN current_readings c USING (blog, post_key)
JOIN post_readings r ON (r.blog, r.page_key, r.digest) = (p.blog, p.page_key, p.digest)
JOIN post_readings now ON (now.blog, now.page_key, now.digest) = (c.blog, c.page_key, c.digest)
LEFT JOIN fetches f ON f.record_id = r.record_id
WHERE p.moved OR p.page_key IN (p.post_key, c.page_key)
QUALIFY row_number() OVER (PARTITION BY p.blog, p.post_key, p.digest ORDER BY r.fetched_at DESC) = 1;

CREATE OR REPLACE VIEW blog_comments AS
SELECT r.post.url AS post_url, blog, k.place, comment.id, comment.parent, comment.author, comment.published,
       instant(comment.published) AS published_at, comment.text, comment.pingback,
       f.warc_file, f.warc_offset, k.record_id
FROM current_comments k
JOIN current_readings c USING (blog, post_key)
JOIN post_readings r USING (blog, page_key, digest)
LEFT JOIN fetches f ON f.record_id = k.record_id;

CREATE OR REPLACE VIEW blog_misses AS
SELECT blog, url, routes,
       CASE WHEN withheld THEN 'withheld by the curator'
            ELSE coalesce(nullif(reason, 'withheld by the curator'), 'not fetched yet') END AS reason,
       routes = ['link'] AND lost AS broken_link,
       state = 'skipped' AS left_out,
       NOT withheld AND (blog, page_key) IN (SELECT blog, page_key FROM post_readings) AS kept_from_feed
FROM (SELECT *, is_withheld(page_key) OR is_withheld(moved_to) AS withheld FROM blog_pages)
WHERE state IN ('pending', 'failed', 'skipped', 'trap') AND (listed OR post_shaped) OR withheld AND state = 'post';

CREATE OR REPLACE VIEW blogs AS
SELECT blog, title, feed, generator,
       (SELECT count(*) FROM current_readings c WHERE c.blog = h.blog) AS posts,
       (SELECT count(*) FROM blog_misses m WHERE m.blog = h.blog AND NOT broken_link AND NOT left_out) AS missed,
       (SELECT count(*) FROM blog_misses m WHERE m.blog = h.blog AND left_out) AS left_out,
       (SELECT count(*) FROM blog_misses m WHERE m.blog = h.blog AND broken_link) AS broken_links,
       claimed_posts, harvested_at, stopped, problem, warnings,
       is_withheld(regexp_replace(blog, '^https?://(www\d?\.)?|/+$', '', 'g')) AS withheld
FROM (FROM blog_harvests QUALIFY row_number() OVER (PARTITION BY blog ORDER BY alias, harvested_at DESC) = 1) h;
