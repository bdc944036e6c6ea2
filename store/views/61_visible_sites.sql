CREATE OR REPLACE VIEW visible_suggested_sites AS
SELECT seed, home AS suggested_site, scope AS suggested_scope, reason AS suggested_because
FROM event_site_seeds WHERE suggested;

-- Without what a profile may tell of a private person, and without links, which may lead to withheld pages.
CREATE OR REPLACE VIEW visible_sites AS
SELECT n.rank,
       coalesce(rtrim(p.site_key, '/'), coalesce(only_host, n.site) || CASE
           WHEN coalesce(only_host, n.site) || '/' IN (SELECT site_key FROM visible_site_profiles)
           THEN ' (other hosts)' ELSE '' END) AS name,
       coalesce(p.site, n.site) AS site, n.score,
       coalesce(seeds, 0) AS seeds, coalesce(times_shared, 0) AS times_shared, best_score, best_seed,
       event.home AS event_site, event.reason AS event_site_reason, coalesce(event.suggested, false) AS suggested,
       home, title, description, language, genre_of(coalesce(p.address, first_url)).genre AS genre, status, adult,
       registered_at::DATE AS registered_at, expires_at::DATE AS expires_at
FROM visible_site_profiles p FULL JOIN site_figures(false) n ON n.site_key = p.site_key
LEFT JOIN registrations r ON r.site = coalesce(p.site, n.site)
-- A profile would tell of a site whose only seeds are withheld.
WHERE n.seeds IS NOT NULL OR NOT EXISTS (FROM placed_seeds s WHERE s.withheld AND s.site_key = p.site_key);
