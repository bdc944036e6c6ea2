-- For each reading, the resized pictures whose originals are held.
CREATE OR REPLACE VIEW held_full_sizes AS
SELECT blog, page_key, digest, map_from_entries(list(size)) AS originals
FROM (SELECT blog, page_key, digest, unnest(map_entries(full_sizes)) AS size FROM post_readings)
WHERE size.value IN (
    SELECT url FROM fetches
    WHERE status = 200 AND failure IS NULL AND truncated IS NULL AND NOT contains(coalesce(content_type, ''), 'html')
    UNION ALL SELECT url FROM requisites WHERE roles[url] = 'link')
GROUP BY ALL;

CREATE OR REPLACE MACRO without_repeats(items) AS
[items[place] FOR place IN range(1, len(items) + 1) IF list_position(items, items[place]) = place];

CREATE OR REPLACE VIEW blog_posts AS
SELECT r.post.url, blog, r.post.title, r.post.published, instant(r.post.published) AS published_at,
       c.published_raw, c.routes, r.post.author, r.post.tags, r.normal_tags, r.post.language, r.post.text, r.post.html, r.post.links,
       CASE WHEN originals IS NULL THEN r.post.media
            ELSE without_repeats([coalesce(originals[medium], medium) FOR medium IN r.post.media]) END AS media,
       coalesce(k.comments, []) AS comments, r.post.sources, r.post.disagreements, visible_markup(c.post_key, r.post.markup) AS markup,
       r.post.fields, r.post.failed_checks, r.post.warnings, c.versions, c.gone, r.fetched_at, f.warc_file, f.warc_offset, r.record_id,
       c.flags, c.flag_reason, (f.restricted OR k.restricted OR is_paid) IS TRUE AS restricted,
       f.recovered_from, x.file AS export_file
FROM current_readings c
LEFT JOIN (SELECT blog, post_key, list(struct_insert(comment, gone := gone) ORDER BY place) AS comments,
                  bool_or(record_id IN (SELECT record_id FROM fetches WHERE restricted)) AS restricted
           FROM current_comments GROUP BY ALL) k
    USING (blog, post_key)
JOIN post_readings r USING (blog, page_key, digest)
LEFT JOIN held_full_sizes USING (blog, page_key, digest)
LEFT JOIN (SELECT blog AS of_blog, post_key AS of_post, arg_max(exported.restricted, fetched_at) AS is_paid
           FROM post_readings WHERE exported IS NOT NULL GROUP BY ALL) ON (of_blog, of_post) = (c.blog, c.post_key)
LEFT JOIN (SELECT record_id, file FROM export_records) x ON x.record_id = r.record_id
LEFT JOIN fetches f ON f.record_id = r.record_id;

CREATE OR REPLACE VIEW visible_versions AS
WITH versions AS (
    SELECT p.* REPLACE (min(first_fetched_at) OVER same AS first_fetched_at), now.post.url, p.digest = c.digest AS is_current,
           c.choice
    FROM dated_readings p
    JOIN current_readings c USING (blog, post_key)
    JOIN post_readings now ON (now.blog, now.page_key, now.digest) = (c.blog, c.page_key, c.digest)
    WHERE p.is_version OR p.page_key = c.page_key AND (NOT p.is_repeat OR p.digest = c.digest)
    WINDOW same AS (PARTITION BY p.blog, p.post_key, p.digest)
    QUALIFY row_number() OVER (same ORDER BY p.fetched_at DESC) = 1
)
SELECT v.url, blog, r.fetched_at, r.post.title, r.post.text, r.post.html, f.warc_file, f.warc_offset, r.record_id,
       row_number() OVER (PARTITION BY blog, v.post_key ORDER BY first_fetched_at, v.read_at) AS version,
       is_current AS "current", list_distinct([flag]) AS flags, flag_reason, first_fetched_at,
       r.post.published, r.post.author, f.recovered_from, x.file AS export_file, f.restricted IS TRUE AS restricted,
       v.post_key, page_key, digest, choice
FROM versions v JOIN post_readings r USING (blog, page_key, digest)
LEFT JOIN (SELECT record_id, file FROM export_records) x ON x.record_id = r.record_id
LEFT JOIN fetches f ON f.record_id = r.record_id;

CREATE OR REPLACE VIEW blog_post_versions AS SELECT * EXCLUDE (post_key, page_key, digest, choice) FROM visible_versions;

CREATE OR REPLACE VIEW blog_standing_pages AS SELECT * EXCLUDE (page_key) FROM current_standing_pages;

-- A link to a held post's comments, its short link, or its former URL in an export, is no post of its own.
CREATE OR REPLACE VIEW linked_pages AS
SELECT *, state <> 'post' AND (blog, rtrim(regexp_replace(page_key,
           '(?i)/(comment-page-\d+|comments/page/\d+)|\b(replyto(com)?|showComment|comment_?page|cpage|unapproved)=[^&]*&?',
           '', 'g'), '?&')) IN (
       SELECT blog, unnest([page_key, coalesce(short_link(entry ->> 'guid'), page_key)])
       FROM blog_pages WHERE state = 'post')
       OR state <> 'post' AND (blog, page_key) IN (
       SELECT blog, page_key FROM post_readings WHERE exported IS NOT NULL AND page_key <> post_key) AS is_comment_link
FROM blog_pages;

CREATE OR REPLACE VIEW blog_misses AS
SELECT blog, url, routes, coalesce(nullif(reason, 'withheld by the curator'), 'not fetched yet') AS reason,
       routes = ['link'] AND lost AS broken_link,
       state = 'skipped' AS left_out,
       (blog, page_key) IN (SELECT blog, page_key FROM captured_readings) AS kept_from_feed,
       (blog, page_key) IN (SELECT blog, post_key FROM post_readings WHERE exported IS NOT NULL) AS kept_from_export
FROM linked_pages
WHERE state IN ('pending', 'failed', 'skipped', 'trap') AND (listed OR post_shaped) AND NOT is_comment_link
  AND NOT is_withheld(page_key);

-- The blogs that exports are of. `total` is known once one has been read whole: its posts, and those published since.
CREATE OR REPLACE VIEW exported_blogs AS
WITH posts AS (
    SELECT blog, post_key, bool_or(exported IS NOT NULL) AS is_exported, max(instant(post.published)) AS published_at
    FROM post_readings WHERE blog IN (SELECT blog FROM export_records) GROUP BY ALL
), totals AS (
    SELECT blog, count(*) FILTER (is_exported OR published_at > newest) AS total
    FROM (SELECT *, max(published_at) FILTER (is_exported) OVER (PARTITION BY blog) AS newest FROM posts) GROUP BY blog
), files AS (
    SELECT blog, file, arg_max(title, fetched_at) AS title, bool_or(is_whole) AS is_whole, max(fetched_at) AS fetched_at
    FROM export_records WHERE NOT is_of_service GROUP BY blog, file
)
SELECT blog, arg_max(title, fetched_at) AS title, list(file ORDER BY fetched_at, file) AS export_files,
       CASE WHEN arg_max_null(is_whole, fetched_at) THEN coalesce(any_value(total), 0) END AS total
FROM files LEFT JOIN totals USING (blog) GROUP BY blog;

-- A blog that is known only from an export has no `harvested_at`.
CREATE OR REPLACE VIEW latest_harvests AS
SELECT blog, coalesce(h.title, x.title) AS title, feed, generator, claimed_posts, listing, harvested_at, stopped, problem,
       coalesce(warnings, []) AS warnings, coalesce(export_files, []) AS export_files, total AS exported_total,
       is_withheld(regexp_replace(blog, '^https?://(www\d?\.)?|/+$', '', 'g')) AS withheld
FROM (FROM blog_harvests QUALIFY row_number() OVER (PARTITION BY blog ORDER BY alias, harvested_at DESC) = 1) h
FULL JOIN exported_blogs x USING (blog);

-- Each mention of a view is planned and run separately, so blog_misses is mentioned once.
CREATE OR REPLACE VIEW blogs AS
SELECT blog, title, feed, generator, coalesce(posts, 0) AS posts, coalesce(missed, 0) AS missed,
       coalesce(left_out, 0) AS left_out, coalesce(broken_links, 0) AS broken_links,
       greatest(claimed_posts, exported_total) AS claimed_posts, harvested_at, stopped, problem, warnings, withheld,
       export_files
FROM latest_harvests
LEFT JOIN (SELECT blog, count(*) AS posts FROM current_readings GROUP BY blog) USING (blog)
LEFT JOIN (SELECT blog, count(*) FILTER (NOT m.broken_link AND NOT m.left_out) AS missed,
                  count(*) FILTER (m.left_out) AS left_out, count(*) FILTER (m.broken_link) AS broken_links
           FROM blog_misses m GROUP BY blog) USING (blog);
