CREATE OR REPLACE VIEW withheld_targets AS
FROM (FROM withholding_log QUALIFY row_number() OVER (PARTITION BY extent, target ORDER BY line DESC) = 1)
WHERE NOT lifted AND (until IS NULL OR until > timezone('UTC', now())::DATE);

CREATE OR REPLACE VIEW withholdings AS
SELECT url, extent, until, reason, curator, decided_at FROM withheld_targets;

-- A takedown follows a blog to its new home.
CREATE OR REPLACE VIEW withheld_places AS
SELECT extent, target FROM withheld_targets
UNION SELECT extent, moved_to || target[length(page_key) + 1:] FROM withheld_targets
JOIN (FROM blog_pages WHERE url = blog AND moved_to IS NOT NULL)
    ON starts_with(target, page_key || '/') OR starts_with(target, page_key || '?');

-- core.withholding.targets_over says the same in Python.
CREATE OR REPLACE MACRO covers(extent, target, key) AS CASE
    WHEN NOT contains(key, target) THEN false
    WHEN extent = 'page' THEN key = target
    WHEN extent = 'prefix' THEN starts_with(regexp_extract(key, '^[^?#]*') || '/', target || '/')
    ELSE ends_with('.' || regexp_extract(key, '^[^/?#]*'), '.' || target)
      OR ends_with('.' || regexp_extract(key, '^[^/?#:]*'), '.' || target) END;

CREATE OR REPLACE MACRO is_withheld(page) AS EXISTS (FROM withheld_places w WHERE covers(w.extent, w.target, page));

CREATE OR REPLACE MACRO comment_is_withheld(of_blog, of_post, said) AS EXISTS (
    FROM withheld_targets w WHERE w.extent = 'comment' AND w.target = of_post || '#' || struct_extract(said, 'id'));
