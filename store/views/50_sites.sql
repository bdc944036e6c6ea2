CREATE OR REPLACE MACRO site_key(url) AS regexp_replace(url, '^https?://(www\.)?', '');

CREATE OR REPLACE MACRO site_host(url) AS regexp_extract(url, '^https?://(?:www\.)?([^/:?#]*)', 1);

CREATE OR REPLACE MACRO genre_of(url) AS (
    SELECT arg_max({genre: g.genre, evidence: g.evidence}, length(g.folder)) FROM site_genres g
    WHERE g.host = site_host(url) AND starts_with(regexp_extract(url, '^https?://[^/]*([^?#]*)', 1) || '/', g.folder));

-- The seeds of each site that is about the event. The site is `suggested` until a curator decides on its home page,
-- gives any of its seeds a scope, rejects half of them, or harvests it. Nor is one that has a withheld page.
CREATE OR REPLACE VIEW event_site_seeds AS
SELECT seed, event_site.home, event_site.scope, event_site.reason,
       NOT bool_or(m.scope IS NOT NULL OR seed IN (FROM withheld_seeds)) OVER same_site
       AND avg((m.decision IS NOT DISTINCT FROM 'reject')::INTEGER) OVER same_site < 0.5
       AND event_site.key NOT IN (SELECT page_key FROM page_marks WHERE decision <> 'reset' OR scope <> '')
       AND site_key(event_site.home) NOT IN (SELECT site_key(blog) FROM blog_harvests WHERE ever_reached)
       AND NOT EXISTS (FROM withheld_places w WHERE starts_with(w.target || '/', event_site.key || '/')) AS suggested
FROM seed_scores LEFT JOIN seed_marks m USING (seed) WHERE event_site IS NOT NULL
WINDOW same_site AS (PARTITION BY event_site.home);

-- Each seed belongs to the nearest profile that covers it, or else to the rest of its domain.
CREATE OR REPLACE VIEW placed_seeds AS
SELECT seed, s.url, s.site, site_host(s.url) AS host, times_shared, score, withheld, p.site_key,
       CASE WHEN NOT withheld AND decision IS DISTINCT FROM 'rejected' AND duplicate_of IS NULL
                 AND NOT list_contains(flags, 'spam') THEN score END AS counted_score
FROM seeds s LEFT JOIN site_profiles p
  ON site_host(p.address) = site_host(s.url) AND starts_with(site_key(s.url), p.site_key)
QUALIFY row_number() OVER (PARTITION BY seed ORDER BY length(p.site_key) DESC) = 1;

-- A site gets 70% of its best seed's score, and up to 30% more for its next four. So several good pages beat one,
-- but no number of poor pages beats a good one.
CREATE OR REPLACE MACRO site_score(best) AS
round(best[1] * (0.7 + 0.3 * (0.4 * coalesce(best[2], 0) + 0.3 * coalesce(best[3], 0)
                              + 0.2 * coalesce(best[4], 0) + 0.1 * coalesce(best[5], 0))), 6);

CREATE OR REPLACE MACRO site_figures(with_withheld) AS TABLE
SELECT *, CASE WHEN score IS NOT NULL THEN row_number() OVER (ORDER BY score DESC NULLS LAST, site, site_key) END AS rank
FROM (SELECT site, site_key, count(*) AS seeds, sum(times_shared)::BIGINT AS times_shared, max(score) AS best_score,
             site_score(max(counted_score, 5)) AS score, min(url) AS first_url,
             CASE WHEN min(host) = max(host) THEN min(host) END AS only_host,
             arg_max(url, (counted_score, url)) FILTER (counted_score IS NOT NULL) AS best_seed,
             arg_max({home: home, reason: reason, suggested: suggested}, (score, seed)) FILTER (home IS NOT NULL) AS event
      FROM placed_seeds LEFT JOIN event_site_seeds USING (seed) WHERE with_withheld OR NOT withheld
      GROUP BY site, site_key);

-- A row for each profile, and one for the rest of each domain's seeds. No seed counts in two.
CREATE OR REPLACE VIEW sites AS
WITH profiles AS (
    SELECT *, site_host(address) AS host FROM site_profiles
), post_links AS MATERIALIZED (
    SELECT blog, page_key, unnest(post.links) AS link
    FROM post_readings SEMI JOIN current_readings USING (blog, page_key, digest)
), inbound AS (
    SELECT p.site_key, list(DISTINCT source ORDER BY source) AS domains
    FROM (SELECT site_host(blog) AS source, link FROM post_links UNION SELECT host, unnest(links) FROM profiles)
    JOIN profiles p ON p.host = site_host(link) AND starts_with(site_key(link) || '/', p.site_key)
    WHERE source <> p.host GROUP BY ALL
), in_threads AS MATERIALIZED (
    SELECT DISTINCT thread_id, site_key, host
    FROM shares JOIN seed_members USING (page_key) JOIN placed_seeds USING (seed)
    WHERE NOT furniture AND post_id NOT IN (SELECT id FROM social_posts WHERE kind = 'listed')
), ties AS (
    SELECT site_key, host, count(DISTINCT place) AS strength FROM (
        SELECT own.site_key, other.host, thread_id AS place
        FROM in_threads own JOIN in_threads other USING (thread_id) WHERE own.site_key IS NOT NULL
        UNION ALL SELECT site_key(blog), site_host(link), page_key FROM post_links)
    GROUP BY ALL
), related AS (
    SELECT site_key, list(t.host ORDER BY strength DESC, t.host)[:20] AS domains
    FROM ties t JOIN profiles p USING (site_key) WHERE t.host NOT IN ('', p.host) GROUP BY ALL
), harvested AS (
    SELECT site_key(blog) AS site_key, blog, feed, generator FROM blog_harvests WHERE ever_reached
    QUALIFY row_number() OVER (PARTITION BY site_key(blog) ORDER BY alias, harvested_at DESC) = 1
)
SELECT coalesce(p.site, n.site) AS site, coalesce(seeds, 0) AS seeds, coalesce(times_shared, 0) AS times_shared,
       best_score, n.score, n.rank, event.home AS event_site, event.reason AS event_site_reason,
       coalesce(event.suggested, false) AS suggested, p.address, h.blog, home, p.status, status_detail, checked_at, idn, unicode_name, language, title,
       coalesce(genre_of(coalesce(p.address, first_url)).genre, CASE WHEN h.blog IS NOT NULL THEN 'blog' END) AS genre,
       description, keywords, about, about_page, logo, postal_address, postal_address_page, contact_address,
       contact_address_page, p.adult, r.registered_at, r.expires_at,
       coalesce(p.generator, h.generator) AS generator,
       CASE WHEN h.feed IS NULL OR list_contains(feeds, h.feed) THEN feeds
            ELSE list_prepend(h.feed, coalesce(feeds, [])) END AS feeds,
       links,
       CASE WHEN p.address IS NOT NULL THEN coalesce(inbound.domains, []) END AS inbound_domains,
       CASE WHEN p.address IS NOT NULL THEN coalesce(related.domains, []) END AS related_domains,
       f.fetched_at, f.warc_file, f.warc_offset, p.record_id
FROM profiles p
FULL JOIN site_figures(true) n ON n.site_key = p.site_key
LEFT JOIN harvested h ON h.site_key = p.site_key
LEFT JOIN inbound ON inbound.site_key = p.site_key
LEFT JOIN related ON related.site_key = p.site_key
LEFT JOIN registrations r ON r.site = coalesce(p.site, n.site)
LEFT JOIN fetches f ON f.record_id = p.record_id;
