CREATE OR REPLACE MACRO folded(name) AS trim(regexp_replace(lower(nfc_normalize(name)), '[\s\pZ]+', ' ', 'g'));

CREATE OR REPLACE VIEW withheld_targets AS
FROM (FROM withholding_log
      QUALIFY row_number() OVER (PARTITION BY extent, target, folded(name) ORDER BY line DESC) = 1)
WHERE NOT lifted AND (until IS NULL OR until > timezone('UTC', now())::DATE);

CREATE OR REPLACE VIEW withholdings AS
SELECT url, extent, until, reason, curator, decided_at, name FROM withheld_targets;

-- A takedown follows a blog to its new home.
CREATE OR REPLACE VIEW named_places AS
WITH places AS (FROM withheld_targets WHERE name IS NULL)
SELECT line, extent, target FROM places
UNION SELECT line, extent, moved_to || target[length(page_key) + 1:] FROM places
JOIN (FROM blog_pages WHERE url = blog AND moved_to IS NOT NULL)
    ON starts_with(target, page_key || '/') OR starts_with(target, page_key || '?');

-- A takedown also follows a post to its new URL, which store/privacy/renames.py works out.
CREATE OR REPLACE VIEW withheld_places AS
FROM named_places
UNION ALL SELECT line, 'page', page_key FROM withheld_names SEMI JOIN withheld_targets USING (line);

-- A page key without what blogs add to a post's URL for its comments, its later pages and its other forms.
CREATE OR REPLACE MACRO key_of_post(key) AS rtrim(regexp_replace(regexp_replace(key,
    '^(?:([^?]*/[^?]*)/(?:comment-page-\d+|amp|embed|feed|print|trackback)'
    || '|([^?]*(?:/[^/?]*-[^/?]*|/\d{4}/\d\d/(?:\d\d/)?[^/?\d][^/?]*))/\d\d?)(\?|$)', '\1\2\3'),
    '([?&])(?:(?:showComment|replytocom|commentPage|cpage|like_comment|share|print)=[^&]*&?)+', '\1', 'g'), '?&');

-- The page key of a URL that is carried inside that of a web archive, a proxy or a share button.
CREATE OR REPLACE MACRO carried_key(key) AS regexp_replace(
    regexp_extract(key, '(?:https?:/+|/\d{14}(?:[a-z]{2}_)?/(?:https?:/+)?)(?:www\.)?([^&]*\?.*|[^&]+)', 1),
    '/(\?|$)', '\1');

CREATE OR REPLACE MACRO has_key(extent, target, key) AS CASE
    WHEN extent = 'page' THEN key = target OR key_of_post(key) = target
    WHEN extent = 'prefix' THEN starts_with(regexp_extract(key, '^[^?#]*') || '/', target || '/')
    ELSE ends_with('.' || regexp_extract(key, '^[^/?#]*'), '.' || target)
      OR ends_with('.' || regexp_extract(key, '^[^/?#:]*'), '.' || target) END;

-- core.privacy.withholding.targets_over is the same rule in Python.
-- The list saves expanding has_key twice, in every query that checks for takedowns.
CREATE OR REPLACE MACRO covers(extent, target, key) AS CASE
    WHEN NOT contains(key, split_part(target, '?', 1)) THEN false
    ELSE list_contains([has_key(extent, target, each_key) FOR each_key IN [key, carried_key(key)]], true) END;

CREATE OR REPLACE MACRO is_withheld(page) AS EXISTS (FROM withheld_places w WHERE covers(w.extent, w.target, page));

CREATE OR REPLACE MACRO sign_of(kind, of_blog, told) AS
kind || ':' || left(md5(regexp_replace(of_blog, '^https?://(www\.)?', '') || ' ' || nullif(told, '')), 16);

-- The key of a guid such as https://example.org/?p=7, which leads to the post.
CREATE OR REPLACE MACRO short_link(guid) AS nullif(regexp_replace(
    regexp_extract(guid, '^https?://(?:www\.)?([^?#]*\?\w+=\d+)$', 1), '/\?', '?'), '');

-- Every version of every comment, withheld or not: first those that harvests have read, and then all.
CREATE OR REPLACE VIEW captured_comments AS
SELECT blog, page_key, unnest(comments) AS comment, record_id FROM post_readings
UNION ALL SELECT blog, page_key, unnest(comments), record_id FROM replaced_readings
UNION ALL SELECT blog, post_key, comment, record_id FROM feed_comments
UNION ALL SELECT blog, page_key, comment, record_id FROM service_comments;

CREATE OR REPLACE VIEW comment_readings AS
FROM captured_comments
UNION ALL SELECT blog, page_key, comment, record_id FROM exported_comments JOIN export_records USING (record_id);

-- A commenter's target is a blog, or empty for every blog.
CREATE OR REPLACE MACRO comment_is_withheld(of_blog, of_post, said) AS
EXISTS (FROM withheld_comments k SEMI JOIN withheld_targets USING (line)
        WHERE k.post_key = of_post AND k.text = struct_extract(said, 'text')
          AND split_part(k.id, '~', 1) = split_part(struct_extract(said, 'id'), '~', 1))
OR EXISTS (FROM withheld_targets w
           WHERE w.extent = 'commenter' AND folded(w.name) = folded(struct_extract(said, 'author'))
             AND (w.target = '' OR covers('prefix', w.target, of_post)
                  OR covers('prefix', w.target, regexp_replace(of_blog, '^https?://(www\d?\.)?', ''))));

-- A page's JSON-LD or microdata may repeat its comments.
CREATE OR REPLACE MACRO visible_markup(of_post, markup) AS CASE
    WHEN of_post IN (SELECT post_key FROM withheld_comments SEMI JOIN withheld_targets USING (line)) THEN NULL
    WHEN EXISTS (FROM withheld_targets w WHERE w.extent = 'commenter' AND contains(folded(markup), folded(w.name))) THEN NULL
    ELSE markup END;

-- `known_as` is the same for every URL of a post that is withheld as a page, so that the post is counted once.
CREATE OR REPLACE VIEW withheld_posts AS
SELECT p.target AS page_key, min(t.target) AS known_as
FROM withheld_places p JOIN withheld_targets t USING (line) WHERE t.extent = 'page' GROUP BY ALL;
