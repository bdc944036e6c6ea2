-- Views without what is withheld. Exports, the report and the notebook read only these, and the public views that are
-- filtered already, such as blog_posts. tests/test_layers.py checks that.

CREATE OR REPLACE VIEW visible_seeds AS FROM seeds WHERE NOT withheld;

CREATE OR REPLACE VIEW visible_seed_members AS FROM seed_members ANTI JOIN withheld_seeds USING (seed);

CREATE OR REPLACE VIEW visible_seed_faces AS FROM seed_faces ANTI JOIN withheld_seeds USING (seed);

CREATE OR REPLACE VIEW visible_seed_shares AS FROM seed_shares ANTI JOIN withheld_seeds USING (seed);

CREATE OR REPLACE VIEW visible_seed_scores AS FROM seed_scores ANTI JOIN withheld_seeds USING (seed);

CREATE OR REPLACE VIEW visible_decisions AS FROM decisions ANTI JOIN withheld_seeds USING (seed);

CREATE OR REPLACE VIEW visible_seed_pages AS
FROM seed_pages ANTI JOIN (FROM seed_members SEMI JOIN withheld_seeds USING (seed)) USING (page_key);

CREATE OR REPLACE VIEW visible_site_profiles AS FROM site_profiles WHERE NOT is_withheld(rtrim(site_key, '/'));

CREATE OR REPLACE VIEW visible_blogs AS FROM blogs WHERE NOT withheld;

CREATE OR REPLACE VIEW visible_blog_harvests AS
FROM blog_harvests WHERE NOT is_withheld(regexp_replace(blog, '^https?://(www\d?\.)?|/+$', '', 'g'));

CREATE OR REPLACE VIEW visible_blog_names AS SELECT blog FROM latest_harvests WHERE NOT withheld;

CREATE OR REPLACE VIEW visible_blog_pages AS FROM blog_pages WHERE NOT is_withheld(page_key);

-- Without the comments, which current_comments filters, and the markup, which may repeat them.
CREATE OR REPLACE VIEW visible_post_readings AS
SELECT blog, page_key, digest, normal_tags, {url: post.url, title: post.title, published: post.published, tags: post.tags} AS post
FROM post_readings SEMI JOIN current_readings USING (blog, page_key, digest);

-- A rejected link is never followed, so only a log line that holds for both may show that it leads to a withheld page.
CREATE OR REPLACE VIEW visible_marked_pages AS
SELECT DISTINCT seed FROM seed_log ANTI JOIN withheld_seeds USING (seed)
WHERE seed NOT IN (SELECT seed FROM seed_log SEMI JOIN (FROM seed_log WHERE is_withheld(seed)) USING (line));

-- What other copies' appraisal records told of pages. `variants` is null if the page was a seed here already.
CREATE OR REPLACE VIEW visible_imported_pages AS
FROM (SELECT seed, arg_max(url, line) AS url, arg_max(site, line) AS site, arg_max(imported_title, line) AS title,
             arg_max(imported_variants, line) AS variants
      FROM seed_log WHERE stands AND imported_title IS NOT NULL AND NOT merged GROUP BY seed) page
SEMI JOIN visible_marked_pages USING (seed);
