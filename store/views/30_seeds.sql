CREATE OR REPLACE VIEW threads AS
SELECT thread_id,
       any_value(title) FILTER (id = thread_id) AS title,
       any_value(url) FILTER (id = thread_id) AS url,
       count(*) FILTER (id <> thread_id) AS replies,
       any_value(replies) FILTER (id = thread_id) AS advertised_replies,
       coalesce(count(*) FILTER (id <> thread_id) < advertised_replies, bool_or(hides_replies)) AS partial,
       bool_or(hides_replies) AS cut_short
FROM social_posts WHERE kind <> 'listed' GROUP BY thread_id;

CREATE OR REPLACE VIEW micro_collections AS
SELECT g.id, g.thread_id, g.post_class, root.title, root.url, g.post_ids, g.authors, g.links, g.curated
FROM post_groups g LEFT JOIN social_posts root ON root.id = g.thread_id
WHERE g.post_class <> 'P1A1';

-- Shared pages whose redirects meet, or that proved to be one page, are members of one seed.
CREATE OR REPLACE VIEW seed_members AS
SELECT coalesce(m.seed, p.landed_key, page_key) AS seed, page_key, coalesce(m.url, p.url, k.addresses[1]) AS url,
       coalesce(p.site, k.site) AS site, p.liveness, m.url IS NOT NULL AS is_shown
FROM shared_pages k LEFT JOIN seed_pages p USING (page_key)
LEFT JOIN page_merges m ON m.key = coalesce(p.landed_key, page_key);

CREATE OR REPLACE VIEW seed_shares AS
SELECT m.seed, s.url, s.anchor, s.context, s.post_classes, s.furniture, s.post_id, s.thread_id, post.url AS post_url,
       post.platform, post.community, post.author, post.created_at AS shared_at, root.title AS thread_title
FROM shares s
JOIN seed_members m USING (page_key)
JOIN social_posts post ON post.id = s.post_id
LEFT JOIN social_posts root ON root.id = s.thread_id;

-- A row for each page that a log line applies to: its own, and those that had merged with it when it was written.
-- A line lists those in `merged`. For lines without that field, they are found by when their redirects were fetched.
-- Undo lines do not stand: the marks that they restore would overwrite those of a page merged with the seed since.
CREATE OR REPLACE VIEW seed_log AS
WITH redirected AS (
    SELECT page_key, landed_key, record_id, unnest(addresses) AS url
    FROM seed_pages JOIN shared_pages USING (page_key) WHERE landed_key <> page_key
), merges AS (
    SELECT page_key, landed_key AS seed, min(greatest(hop.fetched_at, landing.fetched_at)) AS merged_at
    FROM redirected r
    JOIN fetches hop ON hop.url = r.url AND hop.status < 400 AND starts_with(hop.warc_file, 'score-')
    JOIN fetches landing ON landing.record_id = r.record_id
    GROUP BY ALL
), merged_pages AS (
    SELECT seed, page_key, merged_at FROM merges UNION SELECT seed, seed, NULL FROM merges
), lines AS (
    FROM decision_log
    UNION ALL
    SELECT d.* REPLACE (other.page_key AS page_key, true AS merged) FROM decision_log d
    JOIN merged_pages own ON own.page_key = d.page_key
    JOIN merged_pages other ON other.seed = own.seed AND other.page_key <> own.page_key
    WHERE d.merged IS NULL AND d.decided_at > greatest(own.merged_at, other.merged_at)
      AND other.page_key IN (SELECT page_key FROM decision_log)
)
SELECT coalesce(m.seed, p.landed_key, page_key) AS seed, d.*, undoes IS NULL AND undone IS NULL AS stands
FROM lines d
LEFT JOIN seed_pages p USING (page_key)
LEFT JOIN page_merges m ON m.key = coalesce(p.landed_key, page_key)
LEFT JOIN (SELECT DISTINCT undoes AS undone FROM decision_log) ON undone = action;

-- Each mark comes from the latest line that sets it, since arg_max skips nulls.
CREATE OR REPLACE VIEW page_marks AS
SELECT seed, page_key, arg_max(decision, turn) AS decision, arg_max(note, turn) AS note, arg_max(tags, turn) AS tags,
       arg_max(scope, turn) AS scope, arg_max(added, turn) AS added, max(line) AS revision,
       max(turn) FILTER (decision IS NOT NULL) AS decision_line, max(turn) FILTER (scope IS NOT NULL) AS scope_line
FROM (SELECT *, CASE WHEN stands THEN line END AS turn FROM seed_log) GROUP BY seed, page_key;

-- A seed's marks combine those of its pages. min() prefers accept to reject, and reject to reset.
-- core.decisions.marks.marks_after is the same rule in Python.
CREATE OR REPLACE VIEW seed_marks AS
SELECT seed, min(decision) AS decision,
       array_to_string(list_sort(list_distinct(list(nullif(note, '')))), chr(10)) AS note,
       CASE WHEN count(DISTINCT tags) FILTER (len(tags) > 0) > 1
            THEN list_sort(list_distinct(flatten(list(coalesce(tags, []))))) ELSE max(tags) END AS tags,
       arg_max(nullif(scope, ''), scope_line) AS scope, bool_or(added) AS added, max(revision) AS revision,
       max(decision_line) FILTER (decision = 'accept') AS accept_line,
       max(decision_line) FILTER (decision = 'reject') AS reject_line
FROM page_marks GROUP BY seed;

CREATE OR REPLACE VIEW seed_marks_with_clash AS
WITH named AS (
    SELECT line, url || coalesce(' by ' || curator, '') AS words FROM decision_log WHERE merged IS NOT TRUE)
SELECT m.*, 'accepted as ' || yes.words || ', but rejected as ' || no.words AS clash
FROM seed_marks m LEFT JOIN named yes ON yes.line = accept_line LEFT JOIN named no ON no.line = reject_line;

CREATE OR REPLACE VIEW decisions AS
SELECT seed, url, d.decision || 'ed' AS decision, curator, decided_at
FROM seed_marks JOIN decision_log d ON line = coalesce(accept_line, reject_line) WHERE merged IS NOT TRUE;

-- A link that redirects to a withheld page would lead a crawler there, so it is withheld too. So is a copy of one.
CREATE OR REPLACE VIEW withheld_seeds AS
SELECT DISTINCT seed FROM (
    SELECT seed, unnest(list_distinct([page_key, ended_key, stated_key])) AS key
    FROM seed_members LEFT JOIN seed_pages USING (page_key)
    UNION ALL SELECT seed, key FROM page_merges)
JOIN withheld_places ON covers(extent, target, key);

-- The member whose URL and page are shown for each seed.
CREATE OR REPLACE VIEW seed_faces AS
SELECT * FROM seed_members
QUALIFY row_number() OVER (
    PARTITION BY seed ORDER BY is_shown DESC, liveness = 'live' DESC NULLS LAST, page_key = seed DESC, url) = 1;

CREATE OR REPLACE VIEW seeds AS
WITH shared AS (
    SELECT seed, list_sort(list(DISTINCT url)) AS variants,
           list_sort(list_distinct(flatten(list(post_classes)))) AS post_classes,
           count(DISTINCT post_id) AS times_shared, min(shared_at) AS first_shared_at
    FROM seed_shares GROUP BY seed
)
SELECT seed, chosen.url, chosen.site, coalesce(variants, []) AS variants,
       coalesce(post_classes, []) AS post_classes, coalesce(times_shared, 0) AS times_shared, first_shared_at,
       s.rank, s.score, coalesce(s.kinds, []) AS kinds, coalesce(s.flags, []) || CASE WHEN watch.flag IS NULL THEN [] ELSE [watch.flag] END
           || CASE WHEN clash IS NULL THEN [] ELSE ['clash'] END
           || CASE WHEN p.adult OR EXISTS (
                  FROM site_profiles home WHERE home.adult AND home.status IS DISTINCT FROM 'redirected'
                   AND starts_with(regexp_replace(chosen.url, '^https?://(www\.)?', ''), home.site_key))
              THEN ['adult'] ELSE [] END AS flags,
       watch.flag_reason, watch.flagged_since, s.duplicate_of,
       nullif(m.decision, 'reset') || 'ed' AS decision, nullif(m.note, '') AS note, coalesce(m.tags, []) AS tags,
       nullif(m.scope, '') AS scope, coalesce(m.added, false) AS added, coalesce(m.revision, 0) AS revision, clash,
       w.seed IS NOT NULL AS withheld, p.liveness, p.liveness_detail,
       p.title, p.description, p.text, p.language, p.published, p.blog,
       copied.recovered_from, f.fetched_at, f.warc_file, f.warc_offset, f.record_id
FROM seed_faces chosen
LEFT JOIN shared USING (seed)
LEFT JOIN seed_scores s USING (seed)
LEFT JOIN seed_marks_with_clash m USING (seed)
LEFT JOIN withheld_seeds w USING (seed)
LEFT JOIN seed_pages p USING (page_key)
LEFT JOIN seed_watches watch ON watch.url = chosen.url
LEFT JOIN (SELECT url AS address, unnest(arg_max({recovered_from: recovered_from, copy: record_id}, fetched_at))
           FROM fetches WHERE recovered_from IS NOT NULL AND status < 400 GROUP BY url) copied
    ON address = split_part(chosen.url, '#', 1)
-- The text of a dead seed is that of its copy.
LEFT JOIN fetches f ON f.record_id = coalesce(CASE WHEN p.liveness <> 'live' THEN copy END, p.record_id);
