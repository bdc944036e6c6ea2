-- Whether two pages show one post: by its title, its first or last words, or its exact time.
CREATE OR REPLACE MACRO are_alike(one, other) AS coalesce(
    one.title = other.title OR left(one.text, 100) = left(other.text, 100) AND one.text <> ''
    OR right(one.text, 100) = right(other.text, 100) AND length(one.text) > 300
    OR one.published = other.published AND contains(one.published, 'T') AND NOT contains(one.published, 'T00:00:00'),
    false);

CREATE OR REPLACE VIEW captured_readings AS FROM post_readings WHERE exported IS NULL;

-- Sites also redirect a deleted post to some other one, or every post to a notice. Neither is a move.
CREATE OR REPLACE VIEW false_moves AS
SELECT blog, page_key FROM (
    SELECT p.blog, p.page_key, bool_or(are_alike(was.post, now.post)) AS is_alike, count(now.digest) > 0 AS is_read,
           count(*) OVER (PARTITION BY p.blog, p.moved_to) AS arrivals
    FROM blog_pages p JOIN captured_readings was USING (blog, page_key)
    LEFT JOIN captured_readings now ON (now.blog, now.page_key) = (p.blog, p.moved_to)
    WHERE p.state = 'moved' GROUP BY p.blog, p.page_key, p.moved_to)
WHERE NOT is_alike AND (is_read OR arrivals > 1);

-- A post whose old URL now redirects continues under the new one.
-- An exported post has been placed already, by stages/collection/exports.py, so its page is that of its post key.
CREATE OR REPLACE VIEW placed_readings AS
SELECT *, moved OR page_key = post_key OR is_exported AS is_version FROM (
    SELECT r.blog, r.page_key, digest, named, r.fetched_at, read_at, p.listed, p.post_shaped,
           exported IS NOT NULL AS is_exported,
           list_sort(coalesce(p.routes, ['feed'])) AS routes, p.entry ->> 'published_raw' AS published_raw,
           coalesce(p.state = 'gone', false) OR (lost_to IS NOT NULL AND p.flag IS NULL)
               OR (is_exported AND (p.lost OR p.state = 'moved' AND p.flag IS NULL)) IS TRUE AS gone,
           coalesce(p.state = 'moved', false) AND lost_to IS NULL AND NOT is_exported AS moved,
           coalesce(CASE WHEN moved THEN p.moved_to END, r.post_key) AS post_key,
           CASE WHEN p.state <> 'moved' OR lost_to THEN p.flag END AS page_flag, p.reason AS page_reason
    FROM post_readings r
    LEFT JOIN blog_pages p
        ON p.blog = r.blog AND p.page_key = CASE WHEN exported IS NULL THEN r.page_key ELSE r.post_key END
    LEFT JOIN (SELECT *, true AS lost_to FROM false_moves) f ON (f.blog, f.page_key) = (p.blog, p.page_key));

-- `held_back` is null until a reading has been checked. An exported one is held back unless it is to be shown.
CREATE OR REPLACE VIEW checked_readings AS
SELECT p.* REPLACE (is_version AND is_repeat IS NOT TRUE AS is_version), flag, flag_reason, held_back,
       is_repeat IS TRUE AS is_repeat
FROM placed_readings p LEFT JOIN version_checks USING (blog, page_key, digest);

CREATE OR REPLACE VIEW dated_readings AS
SELECT *, least(fetched_at, earliest) AS first_fetched_at FROM checked_readings
LEFT JOIN (SELECT blog, page_key, digest, min(fetched_at) AS earliest FROM replaced_readings GROUP BY ALL)
    USING (blog, page_key, digest);

-- The readings that curators have chosen. `choice` sorts by its line of the log, and a post's last one holds.
-- The capture names the version, since a better reader changes its digest. A later capture of the same text
-- takes that capture's place, and leaves it in replaced_readings.
CREATE OR REPLACE VIEW chosen_readings AS
SELECT blog, page_key, digest, max(choice) AS choice FROM (
    SELECT blog, r.page_key, {line: line, curator: curator, decided_at: decided_at, action: action} AS choice,
           arg_max(digest, (record_id = (entry ->> 'record_id'), digest = (entry ->> 'digest'))) AS digest
    FROM standing_entries JOIN (
        SELECT blog, page_key, digest, record_id FROM post_readings
        UNION ALL SELECT blog, page_key, digest, record_id FROM replaced_readings) r
        ON kind = 'choose_version' AND r.page_key = (entry ->> 'key')
    WHERE list_contains([record_id = (entry ->> 'record_id'), digest = (entry ->> 'digest')], true)
    GROUP BY ALL)
GROUP BY blog, page_key, digest;

-- The chosen reading of each post, or else the latest good one at its own URL.
-- An export's reading comes first if the check has found it better, and otherwise after the captures.
-- Of exact copies only one is kept, unless the blog itself gives them different names.
-- Its flags are its own, plus the flag of whatever the blog currently shows in its place. A teaser is no fault of
-- an exported text.
CREATE OR REPLACE VIEW readings_by_blog AS
WITH of_each_post AS (
    SELECT *, greatest(1, count(DISTINCT digest) FILTER (is_version) OVER (PARTITION BY blog, post_key)) AS versions,
           regexp_extract(post_key, '([^/]*?)(\.[a-z]{3,5})?$', 1) AS slug,
           (choice IS NOT NULL, gone, NOT named, listed IS NOT TRUE, post_shaped IS NOT TRUE, length(post_key), post_key) AS preference,
           first_value(coalesce(page_flag, flag)) OVER newest AS page_shows,
           CASE WHEN NOT (is_exported AND page_shows IN ('teaser', 'short')) THEN page_shows END AS last_flag,
           first_value(CASE WHEN page_flag IS NULL THEN flag_reason ELSE page_reason END) OVER newest AS last_reason
    FROM checked_readings LEFT JOIN chosen_readings USING (blog, page_key, digest)
    WINDOW newest AS (PARTITION BY blog, post_key
                      ORDER BY is_exported, moved, page_key = post_key DESC, gone, fetched_at DESC, read_at DESC, page_key)
    QUALIFY row_number() OVER (
        PARTITION BY blog, post_key
        ORDER BY choice.line DESC NULLS LAST, (is_exported AND NOT held_back) IS NOT TRUE, is_exported,
                 held_back IS TRUE, held_back IS NULL,
                 moved, page_key = post_key DESC, gone, fetched_at DESC, read_at DESC, page_key) = 1
)
SELECT * REPLACE (coalesce(CASE WHEN last_flag IS NOT NULL OR NOT is_exported THEN last_reason END, flag_reason) AS flag_reason),
       list_distinct([flag]) AS own_flags, list_sort(list_distinct([flag, last_flag])) AS flags,
       is_withheld(page_key) OR is_withheld(post_key) AS withheld
FROM of_each_post
WINDOW copies AS (PARTITION BY blog, digest ORDER BY preference),
       namesakes AS (PARTITION BY blog, digest, slug ORDER BY preference)
QUALIFY row_number() OVER copies = 1 OR choice IS NOT NULL OR (named AND NOT gone AND row_number() OVER namesakes = 1);

-- A blog in a folder lies within a blog at the site's root, and both may read one post. It is the inner blog's,
-- unless only the outer one has a good reading of it or has seen it since that day.
CREATE OR REPLACE VIEW latest_readings AS
FROM readings_by_blog
QUALIFY row_number() OVER (
    PARTITION BY regexp_extract(blog, '//(?:www\.)?([^/]*)', 1), post_key
    ORDER BY choice.line DESC NULLS LAST, held_back IS TRUE, is_exported, epoch_ms(fetched_at) // 86400000 DESC,
             versions DESC, length(blog) DESC, blog) = 1;

CREATE OR REPLACE VIEW current_readings AS FROM latest_readings WHERE NOT withheld;

-- Until a later reading has been checked, the first one stands. A page within two blogs is the inner one's.
-- An export's copy stands in for a page that is not captured, or whose text is flagged.
CREATE OR REPLACE VIEW latest_standing_pages AS
SELECT s.url, blog, title, text, html, language, links, media, state = 'failed' AND lost AS gone,
       s.fetched_at, warc_file, warc_offset, s.record_id,
       list_sort(list_distinct(list_append(coalesce(flags, []), p.flag))) AS flags,
       CASE WHEN p.flag IS NULL THEN flag_reason ELSE p.reason END AS flag_reason,
       bool_or(restricted AND is_exported) OVER (PARTITION BY page_key) IS TRUE OR restricted IS TRUE AS restricted,
       recovered_from, x.file AS export_file, page_key, moved_to
FROM standing_readings s JOIN blog_pages p USING (blog, page_key) LEFT JOIN fetches f ON f.record_id = s.record_id
LEFT JOIN (SELECT record_id, file FROM export_records) x ON x.record_id = s.record_id
WHERE part_of IS NULL
  AND page_key NOT IN (SELECT page_key FROM blog_pages WHERE state IN ('post', 'gone')
                       UNION ALL SELECT post_key FROM post_readings WHERE exported IS NOT NULL)
  AND (moved_to IS NULL OR moved_to NOT IN (SELECT page_key FROM standing_readings WHERE title IS NOT DISTINCT FROM s.title))
QUALIFY row_number() OVER (
    PARTITION BY page_key
    ORDER BY CASE WHEN is_exported THEN 1 WHEN len(s.flags) > 0 THEN 2 ELSE 0 END * list_contains(routes, 'export')::INTEGER,
             length(blog) DESC, blog, s.flags IS NULL, s.fetched_at) = 1;

CREATE OR REPLACE VIEW current_standing_pages AS
SELECT * EXCLUDE (moved_to) FROM latest_standing_pages WHERE NOT is_withheld(page_key) AND NOT is_withheld(moved_to);
