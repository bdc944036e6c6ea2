-- What each page or requisite asks for. `role` is a core.models.captures.Role or `file` if its markup names the URL,
-- and `requested` or `dropped` if a browser asked for it.
CREATE OR REPLACE VIEW needs AS
SELECT url AS parent, unnest(needs) AS need, unnest([coalesce(roles[each_need], 'file') FOR each_need IN needs]) AS role
FROM requisites
UNION ALL
SELECT url, unnest(requested || frames || dropped),
       unnest(repeat(['requested'], len(requested)) || repeat(['frame'], len(frames)) || repeat(['dropped'], len(dropped)))
FROM renderings;

-- What the WARCs have of each URL. `held` is `file` or `html` if any capture is whole; the rest is of the last attempt.
CREATE OR REPLACE VIEW url_states AS
SELECT url,
       min(CASE WHEN status BETWEEN 200 AND 299 AND status <> 206 AND truncated IS NULL AND failure IS NULL
                     -- Another crawler's revisit may refer to a file that was never imported.
                     AND (record_type = 'response' OR NOT starts_with(warc_file, 'import-')
                          OR payload_digest IN (SELECT payload_digest FROM fetches WHERE record_type = 'response'))
                THEN CASE WHEN content_type ILIKE '%html%' THEN 'html' ELSE 'file' END END) AS held,
       bool_or(starts_with(warc_file, 'import-')) AS is_imported,
       bool_or(split_part(warc_file, '-', 1) IN ('capture', 'recapture') AND content_type ILIKE '%html%') AS is_page,
       bool_or(starts_with(content_type, 'text/css')) AS is_style,
       arg_max(location, fetched_at) FILTER (status >= 300) AS location,
       arg_max({
           cause: CASE WHEN failure IN ('robots', 'noarchive', 'private-address', 'dns', 'too-large',
                                        'not-archived') THEN failure
                       WHEN truncated = 'length' THEN 'too-large'
                       WHEN truncated = 'time' THEN 'too-slow'
                       WHEN truncated IS NOT NULL OR status = 206 THEN 'cut'
                       WHEN failure IN ('too-complex', 'redirect-loop') THEN 'unreadable'
                       WHEN failure IS NOT NULL OR status >= 500 OR status IN (408, 425, 429) THEN 'passing'
                       WHEN status IN (400, 404, 410) THEN 'gone'
                       WHEN status > 400 THEN 'refused' END,
           detail: coalesce(detail, failure, 'HTTP ' || status)}, fetched_at) AS last
FROM fetches WHERE status IS NOT NULL OR failure IS NOT NULL GROUP BY url;

CREATE OR REPLACE MACRO names_a_file(url) AS regexp_matches(url,
    '(?i)^[^?]*//[^?]*/[^?]*\.(jpe?g|png|gif|webp|avif|svg|bmp|ico|css|m?js|json'
    || '|woff2?|[ot]tf|eot|mp[34]|webm|og[gv]|m3u8|pdf)(\?|$)');

-- A page's icons and manifest, which a browser fetches or not as it sees fit.
CREATE OR REPLACE MACRO names_an_icon(url) AS regexp_matches(url,
    '(?i)/[^/?]*(favicon|touch-icon|apple-icon|android-chrome|mstile|pinned-tab|\.webmanifest)[^/?]*(\?|$)'
    || '|/manifest\.json|/icons/icon-\d+x\d+\.');

-- The frames of these services replay, but what they play is not in the archive unless another crawler played it.
CREATE OR REPLACE MACRO is_player(url) AS regexp_matches(url,
    '^https?://([\w-]+\.)*(youtube(-nocookie)?\.com/(embed|v)/|player\.(vimeo\.com|twitch\.tv|bilibili\.com)/'
    || '|dailymotion\.com/(embed|player)|w\.soundcloud\.com/player|open\.spotify\.com/embed|bandcamp\.com/EmbeddedPlayer'
    || '|(videopress\.com|wistia\.(com|net)|tiktok\.com|loom\.com|ted\.com|archive\.org)/embed/'
    || '|blogger\.com/video\.g|facebook\.com/plugins/video|[\w-]+\.\w+/videos/embed/)');
