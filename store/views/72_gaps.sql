-- The stored problem of a seed or a blog has the name of any interstitial that hid it. No column says so.
CREATE OR REPLACE MACRO interstitial_in(problem) AS nullif(regexp_extract(problem,
    'a (script-only page|bot check|login wall|login or consent page|consent notice|minimum-age check)', 1), '');

-- Each gap that a curator has accepted. core/decisions/kinds/accepted_gaps.py explains `missing`.
CREATE OR REPLACE VIEW accepted_gaps AS
SELECT page, cause, missing,
       arg_max({note: note, curator: curator, decided_at: decided_at, action: action, together: together}, line) AS acceptance
FROM (SELECT *, entry ->> 'accept_gap' AS page, entry ->> 'cause' AS cause, entry ->> 'note' AS note,
             sum(json_array_length(entry, '$.missing')) OVER (PARTITION BY action)::BIGINT AS together,
             unnest(entry ->> '$.missing[*]') AS missing
      FROM standing_entries WHERE kind = 'accept_gap')
GROUP BY page, cause, missing;

-- A row for each gap, and one with `checked_by` for each captured page, whose `cause` is null if all is known of it.
-- Planning this view is slow, so mention it once in a query.
CREATE OR REPLACE VIEW visible_findings AS
WITH RECURSIVE states AS MATERIALIZED (FROM url_states),

-- The pages of blogs, each with its last good reading. A post that is only in a feed has a reading and no page.
-- What an export has is no reading of the page.
of_blogs AS MATERIALIZED (
    SELECT blog, page_key, coalesce(p.url, r.url) AS url, state, reason, lost, routes, interstitial, moved_to, part_of,
           p.record_id, r.post_key, r.flag, r.comment_widget, listed OR post_shaped AS is_post_like,
           bool_or(r.post_key IS NOT NULL) OVER (PARTITION BY blog) AS has_posts, is_comment_link,
           list_contains(routes, 'export') IS TRUE AS is_exported
    FROM linked_pages p FULL JOIN (
        SELECT blog, page_key, unnest(arg_max(
                   {url: post.url, post_key: r.post_key, comment_widget: comment_widget},
                   (held_back IS NOT TRUE, fetched_at, r.read_at))),
               arg_max_null(flag, (coalesce(choice.line, 0), held_back IS NOT TRUE, fetched_at, r.read_at)) AS flag
        FROM captured_readings r LEFT JOIN version_checks USING (blog, page_key, digest)
        LEFT JOIN chosen_readings USING (blog, page_key, digest) GROUP BY blog, page_key
    ) r USING (blog, page_key)
),
harvests AS MATERIALIZED (
    FROM blog_harvests QUALIFY row_number() OVER (PARTITION BY blog ORDER BY alias, harvested_at DESC) = 1
),
exported_threads AS MATERIALIZED (SELECT DISTINCT page_key, service FROM exported_comments),
-- The threads that posts' pages name. A failure to refresh one that has been read is no gap.
threads_named AS MATERIALIZED (
    SELECT blog, page_key, url, post_key, service, arg_max(stated, fetched_at) FILTER (t.record_id = p.record_id) AS stated,
           unnest(arg_max({cause: cause, detail: detail},
                          ((is_whole OR cause = 'comments-partial') IS TRUE, len(urls) > 0, fetched_at)))
    FROM thread_readings t JOIN of_blogs p USING (blog, page_key) WHERE post_key IS NOT NULL
    GROUP BY blog, page_key, url, post_key, service HAVING bool_or(t.record_id = p.record_id)
),
comment_gaps AS (
    SELECT blog, url, page_key, coalesce(cause, 'comments-counted') AS why,
           CASE WHEN cause IS NULL THEN coalesce(held, 0) || ' of ' || stated ELSE detail END AS detail,
           CASE WHEN cause = 'comments-robots' THEN detail ELSE service END AS site
    FROM threads_named LEFT JOIN (
        SELECT blog, post_key, max(held) AS held FROM (  -- an export may give the same comments other ids
            SELECT p.blog, post_key, count(DISTINCT comment.id) AS held
            FROM comment_readings c LEFT JOIN export_records x USING (record_id)
            JOIN of_blogs p ON p.page_key = c.page_key AND (p.blog = c.blog OR is_of_service)
            GROUP BY p.blog, post_key, is_of_service) GROUP BY ALL) USING (blog, post_key)
    WHERE coalesce(stated > coalesce(held, 0), cause IS NOT NULL AND (page_key, service) NOT IN (FROM exported_threads))
),
seed_urls AS MATERIALIZED (
    SELECT m.url, [m.page_key, seed, ended_key] AS keys, decision = 'reject' AS is_rejected, m.site, scope
    FROM seed_members m LEFT JOIN seed_pages USING (page_key) LEFT JOIN seed_marks USING (seed)
    WHERE m.url IN (SELECT url FROM requisites WHERE owner = 'seeds')
),
-- The other captured pages. One that is no seed belongs to the seed with a wide scope that has the nearest folder.
of_seeds AS MATERIALIZED (
    SELECT CASE WHEN own.url IS NULL THEN coalesce(wide.url, r.url) ELSE r.url END AS owner, r.url, problem FROM (
        FROM requisites WHERE owner NOT LIKE 'http%' AND roles[url] IS NULL AND url NOT IN (
            SELECT unnest(needs) FROM requisites WHERE owner NOT LIKE 'http%'
            UNION ALL SELECT url FROM states WHERE is_style
            EXCEPT (SELECT url FROM seed_urls UNION ALL SELECT url FROM states WHERE is_page))) r
    LEFT JOIN seed_urls own USING (url)
    LEFT JOIN (SELECT *, regexp_replace(site_key(url), '[^/]*$', '') AS folder FROM seed_urls
               WHERE scope IN ('prefix', 'host', 'domain')) wide ON ends_with('.' || site_host(r.url), '.' || wide.site)
    QUALIFY row_number() OVER (
        PARTITION BY r.url ORDER BY starts_with(site_key(r.url), folder) DESC, site_host(r.url) = site_host(wide.url) DESC,
                                    wide.is_rejected IS TRUE, length(folder) DESC, wide.url) = 1
        AND CASE WHEN own.url IS NULL THEN wide.is_rejected ELSE own.is_rejected END IS NOT TRUE
),
pages AS MATERIALIZED (
    SELECT p.*, coalesce(checked_by, 'none') AS checked_by, is_walled, problem, streams FROM (
        SELECT blog AS owner, url AS page, page_key FROM of_blogs
        WHERE record_id IS NOT NULL AND state IN ('post', 'gone', 'moved', 'page')
          AND (post_key IS NOT NULL OR (blog, url) IN (SELECT owner, url FROM requisites))
        UNION ALL SELECT owner, url, NULL FROM of_seeds WHERE problem IS NULL) p
    -- A check is void once a script that the page ran without is held, since what that loads is unknown.
    LEFT JOIN (FROM renderings WHERE url NOT IN (
        SELECT url FROM (SELECT url, unnest(lacked) AS need FROM renderings)
        WHERE need IN (SELECT url FROM states WHERE held IS NOT NULL AND last.cause IS NULL))) ON url = page
),
-- What needs files: a captured page, and the record of an exported post whose text is shown.
holders AS (
    SELECT owner, page, page_key, checked_by, problem, page AS holder FROM pages
    UNION
    SELECT blog, p.url, page_key, NULL, NULL, f.url
    FROM (SELECT blog, r.post_key AS page_key, record_id FROM post_readings r JOIN version_checks USING (blog, page_key, digest)
          WHERE exported IS NOT NULL AND NOT held_back
          UNION ALL SELECT blog, page_key, record_id FROM standing_readings
          QUALIFY bool_and(is_exported) OVER (PARTITION BY blog, page_key))
    JOIN fetches f USING (record_id) JOIN blog_pages p USING (blog, page_key)
),
-- Pages that are not held. `cause` is null where the last attempt tells it.
absent_pages AS MATERIALIZED (
    SELECT owner, page, page_key, lost, matters, coalesce(interstitial, problem) AS detail,
           CASE WHEN interstitial = 'script-only page' THEN 'script-only' WHEN interstitial IS NOT NULL THEN 'wall'
                ELSE cause END AS cause
    FROM (
        SELECT blog AS owner, url AS page, page_key, lost, interstitial, reason AS problem,
               state <> 'skipped' AND (is_post_like OR is_exported OR NOT has_posts) AS matters,
               CASE WHEN state = 'pending' AND is_exported THEN 'export-only'
                    WHEN state = 'pending' THEN 'unfetched' WHEN state = 'skipped' THEN 'left-out'
                    WHEN state = 'trap' THEN 'trap' WHEN lost AND routes = ['link'] THEN 'dead-link' END AS cause
        FROM of_blogs
        WHERE NOT is_comment_link
          AND (state = 'failed' AND NOT lost
               OR (is_post_like OR is_exported) AND state IN ('failed', 'pending', 'skipped', 'trap'))
        UNION ALL
        SELECT owner, url, NULL, false, interstitial_in(problem), problem, true, NULL FROM of_seeds WHERE problem IS NOT NULL
        UNION ALL
        SELECT blog, blog, NULL, false, interstitial_in(problem), coalesce(problem, stopped), true,
               CASE WHEN problem IS NULL THEN 'stopped' END
        FROM harvests WHERE NOT ever_reached AND problem IS NOT NULL OR problem IS NULL AND stopped IS NOT NULL)
),

-- Each URL that is asked for and not plainly held, with every URL that its redirects pass.
-- An HTML page will not do for a picture, a script or the like.
hops(url, refuses_html, target, hop) AS (
    SELECT url, refuses_html, split_part(url, '#', 1), 0 FROM (
        SELECT need AS url, names_a_file(need) OR bool_or(role = 'file') AND NOT bool_or(role IN ('frame', 'page'))
                                                  AND NOT regexp_matches(need, '\.html?(\?|$)') AS refuses_html
        FROM (FROM needs UNION ALL SELECT NULL, page, 'page' FROM absent_pages)
        WHERE need NOT IN (SELECT url FROM states WHERE held = 'file') GROUP BY need)
    UNION ALL SELECT h.url, refuses_html, location, hop + 1 FROM hops h JOIN states s ON s.url = target
    WHERE location IS NOT NULL AND hop < 10
),
ends AS MATERIALIZED (
    SELECT h.url, split_part(arg_max(target, hop), '/', 3) AS site, bool_or(is_tracker(target)) AS tracks,
           bool_or(held = 'file' OR held = 'html' AND NOT refuses_html) IS TRUE AS is_held,
           is_player(h.url) AND bool_or(is_imported) IS NOT TRUE AS is_unplayed,
           arg_max(CASE WHEN target IN (FROM excluded_urls) AND s.url IS NULL THEN 'excluded'
                        WHEN s.url IS NULL THEN 'unfetched' ELSE coalesce(last.cause, 'other-page') END, hop) AS cause,
           arg_max(CASE WHEN last.cause IS NULL AND held = 'html' THEN 'a web page came in its place'
                        ELSE last.detail END, hop) AS detail
    FROM hops h LEFT JOIN states s ON s.url = target GROUP BY h.url
),

-- Each missing file, with every requisite that needs it in turn, however indirectly.
direct AS MATERIALIZED (
    SELECT * FROM needs WHERE need <> split_part(parent, '#', 1) AND (
        need IN (SELECT url FROM ends WHERE NOT is_held OR is_unplayed)
        OR need IN (SELECT url FROM requisites UNION ALL SELECT url FROM renderings) AND role <> 'link')
),
spares AS (  -- the missing sizes or formats of what is held in another
    SELECT parent, unnest(list(need) FILTER (is_missing)) AS need FROM (
        SELECT *, need IN (SELECT url FROM ends WHERE NOT is_held) AS is_missing FROM (
            SELECT parent, sizes[1] AS first, unnest(sizes) AS need
            FROM (SELECT url AS parent, unnest(alternatives) AS sizes FROM requisites)))
    GROUP BY parent, first HAVING NOT bool_and(is_missing)
),
lacking(holder, url, role, is_spare, by_style, by_tracker) AS (
    SELECT parent, need, role, spares.need IS NOT NULL AND role <> 'requested' OR names_an_icon(need), false, false
    FROM direct LEFT JOIN spares USING (parent, need)
    WHERE need IN (SELECT url FROM ends WHERE NOT is_held OR is_unplayed)
    UNION
    SELECT parent, l.url, l.role, is_spare, by_style OR is_style IS TRUE, by_tracker OR is_tracker(holder)
    FROM lacking l JOIN direct d ON need = holder AND d.role <> 'link' LEFT JOIN states s ON s.url = holder
),
file_gaps AS (
    SELECT owner, page, page_key, l.url,
           CASE WHEN bool_or(role = 'stream') THEN 'stream' WHEN bool_or(role = 'frame') THEN 'frame'
                ELSE 'file' END AS kind,
           CASE WHEN bool_or(role = 'dropped') OR tracks THEN 'tracker' WHEN is_held THEN 'player'
                WHEN bool_or(role = 'stream') AND cause = 'unfetched' THEN 'long-stream' ELSE cause END AS why,
           detail, site,
           -- A browser chooses among sizes and rules, so without its word only one that the site lacks is harmless.
           why <> 'tracker' AND NOT bool_and(
               by_tracker OR l.url = regexp_extract(page, '^https?://[^/]*') || '/favicon.ico'
               OR role = 'link' AND cause = 'other-page' AND site <> split_part(page, '/', 3)
               OR checked_by = 'browser' AND problem IS NULL AND (is_spare OR by_style) AND role <> 'requested'
               OR is_spare AND (cause IN ('gone', 'other-page') OR role = 'stream')) AS matters
    FROM lacking l JOIN holders USING (holder) JOIN ends USING (url)
    WHERE NOT (is_held AND role = 'link')
    GROUP BY owner, page, page_key, l.url, is_held, tracks, cause, detail, site
),

-- The gaps of files, of absent pages, of renderings and of readings, in the columns of the first.
found AS (
    SELECT * REPLACE (CASE WHEN why = 'unfetched' AND page_key IS NOT NULL AND owner NOT IN (SELECT blog FROM harvests)
                           THEN 'named-in-export' ELSE why END AS why),
           NULL::VARCHAR AS checked_by, 'run `seedloft qa DIR --patch`' AS again FROM file_gaps
    UNION ALL
    SELECT owner, coalesce(first_page, page), coalesce(part_of, page_key), CASE WHEN a.cause = 'stopped' THEN NULL ELSE page END,
           CASE WHEN part_of IS NULL THEN 'post' ELSE 'partial' END,
           CASE WHEN a.cause IS NOT NULL THEN a.cause WHEN lost AND e.cause NOT IN ('gone', 'not-archived') THEN 'other-page'
                WHEN is_held AND page_key LIKE '%#%' THEN 'script-only' ELSE coalesce(e.cause, 'other-page') END,
           CASE WHEN a.cause = 'script-only' OR is_held AND page_key LIKE '%#%'
              THEN coalesce(r.problem, CASE WHEN r.checked_by = 'browser' THEN 'a browser showed nothing'
                                            ELSE 'no browser has opened it' END)
              WHEN a.cause IS NULL AND e.cause = 'not-archived' THEN e.detail ELSE a.detail END, site, matters, NULL,
           CASE WHEN page_key IS NULL AND owner NOT IN (SELECT blog FROM blog_harvests) THEN 'capture again'
                ELSE 'harvest again' END
    FROM absent_pages a LEFT JOIN ends e ON e.url = page LEFT JOIN renderings r ON r.url = page
    LEFT JOIN (  -- a post that lacks one of its later pages is partial
        SELECT later.blog AS owner, later.page_key, later.part_of, opening.url AS first_page
        FROM of_blogs later JOIN of_blogs opening ON (opening.blog, opening.page_key) = (later.blog, later.part_of)
    ) USING (owner, page_key)
    UNION ALL
    SELECT owner, page, page_key, NULL, NULL,
           CASE WHEN checked_by = 'none' AND page IN (SELECT url FROM fetches WHERE recovered_from IS NOT NULL)
                    THEN 'recovered'
                WHEN checked_by = 'none' THEN 'unrendered'
                WHEN problem IS NOT NULL THEN CASE WHEN checked_by = 'browser' THEN 'cut-short' ELSE 'not-shown' END END,
           coalesce(problem, 'no browser has opened it'), NULL, true, checked_by, NULL
    FROM pages
    UNION ALL
    SELECT owner, page, page_key, page, NULL, 'wall', 'consent notice', NULL, true, NULL, NULL FROM pages WHERE is_walled
    UNION ALL
    SELECT owner, page, page_key, stream, 'stream', CASE WHEN is_tracker(stream) THEN 'tracker' ELSE 'socket' END,
           NULL, NULL, NOT is_tracker(stream), NULL, NULL
    FROM (SELECT owner, page, page_key, unnest(streams) AS stream FROM pages)
    UNION ALL
    SELECT blog, url, page_key, NULL, NULL, cause, comment_widget, NULL, true, NULL, NULL FROM (
        SELECT *, unnest([
            CASE WHEN comment_widget IS NOT NULL AND (blog, post_key) NOT IN (SELECT blog, post_key FROM feed_comments)
                  AND (blog, page_key, comment_widget) NOT IN (SELECT blog, page_key, service FROM threads_named)
                  AND (post_key, lower(comment_widget)) NOT IN (SELECT page_key, lower(service) FROM exported_threads)
                 THEN 'widget' END,
            CASE WHEN flag IN ('teaser', 'notice', 'short') THEN flag END,
            CASE WHEN record_id IS NULL AND NOT is_exported THEN 'feed-only' END]) AS cause
        FROM of_blogs WHERE post_key IS NOT NULL)
    WHERE cause IS NOT NULL
    UNION ALL
    SELECT blog, url, page_key, NULL, NULL, why, detail, site, true, NULL, NULL FROM comment_gaps
    UNION ALL
    SELECT blog, blog, NULL, NULL, 'post', CASE WHEN claimed_posts > known THEN 'unfound' ELSE 'uncounted' END,
           (claimed_posts - known) || ' of ' || claimed_posts, NULL, true, NULL, NULL
    FROM harvests JOIN (
        SELECT blog, count(DISTINCT coalesce(post_key, page_key)) FILTER (
            coalesce(state, '') NOT IN ('gone', 'moved') AND part_of IS NULL AND (
                post_key IS NOT NULL OR is_post_like AND state IN ('failed', 'pending', 'skipped', 'trap')
                                        AND NOT (lost AND routes = ['link']))) AS known
        FROM of_blogs GROUP BY blog) USING (blog)
    WHERE problem IS NULL AND stopped IS NULL AND (
        claimed_posts > known OR listing = 'none' AND blog NOT IN (SELECT blog FROM exported_blogs WHERE total IS NOT NULL))
),
hidden AS MATERIALIZED (
    SELECT url FROM (
        SELECT url, unnest([page_key, post_key, moved_to]) AS key FROM of_blogs
        UNION ALL SELECT url, unnest(keys) FROM seed_urls
        UNION ALL SELECT url, regexp_replace(url, '^https?://(www\d?\.)?|/+$', '', 'g') FROM (
            SELECT url FROM ends UNION ALL SELECT url FROM of_seeds UNION ALL SELECT blog FROM blog_harvests
            UNION ALL SELECT DISTINCT blog FROM export_records))
    JOIN withheld_places ON covers(extent, target, key)
),
shown AS (
    SELECT * EXCLUDE (why), CASE WHEN is_hidden THEN 'withheld' ELSE why END AS cause,
           CASE WHEN is_hidden THEN md5(url) WHEN why IN ('comments-counted', 'unfound', 'widget') THEN detail
                ELSE coalesce(url, page) END AS missing,
           (url = page AND again IS NOT NULL) IS TRUE AS is_absent,  -- only what can be fetched has an `again`
           -- A patch reads what it fetches for a blog, but only `capture` and `harvest` take in a seed or a new blog.
           page_key IS NOT NULL OR url IS DISTINCT FROM page AS is_patchable,
           CASE WHEN owner IN (SELECT blog FROM harvests) OR page_key IS NOT NULL THEN 'harvest' ELSE 'capture' END AS run
    FROM (SELECT *, url IN (FROM hidden) IS TRUE AS is_hidden FROM found)
    WHERE page NOT IN (FROM hidden) AND (page_key IS NOT NULL OR owner NOT IN (FROM hidden))
)
SELECT owner, page, CASE WHEN is_hidden THEN NULL ELSE url END AS url, coalesce(c.kind, f.kind) AS kind,
       replace(replace(reason, '{site}', coalesce(site, '')), '{detail}', rtrim(coalesce(detail, ''), '.')) AS reason,
       replace(replace(replace(remedy, '{again}', coalesce(again, '')), '{site}', coalesce(site, '')), '{recover}',
               CASE WHEN run = 'harvest' THEN ' with `seedloft harvest DIR URL --recover`'
                    WHEN is_absent AND page = owner THEN ' with the setting capture.recover_dead' ELSE '' END) AS remedy,
       matters AND c.cause IS NOT NULL AS matters, c.cause, page_key, checked_by,
       missing, acceptance, is_absent, c.name AS cause_name, CASE WHEN is_patchable THEN patch_by END AS patch_by,
       replace(replace(replace(replace(coalesce(remedy_in_notebook, remedy), '{recover}', ''),
               '{again}', CASE WHEN is_patchable THEN 'patch it' ELSE 'have a new {run} fetch it' END),
               '{run}', run), '{site}', coalesce(site, '')) AS remedy_in_notebook
FROM shown f LEFT JOIN gap_causes c USING (cause) LEFT JOIN accepted_gaps USING (page, cause, missing);

CREATE OR REPLACE VIEW gaps AS
SELECT owner, page, url, kind, reason, remedy, matters, acceptance IS NOT NULL AS accepted, acceptance.note
FROM visible_findings WHERE cause IS NOT NULL;
