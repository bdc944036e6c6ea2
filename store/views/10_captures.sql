CREATE OR REPLACE MACRO instant(iso) AS try_cast(
    CASE WHEN regexp_matches(iso, 'T.*(Z|[+-]\d\d:\d\d)$') THEN iso
         WHEN contains(iso, 'T') THEN iso || 'Z'
         ELSE iso || 'T00:00:00Z' END AS TIMESTAMPTZ);

CREATE OR REPLACE VIEW captures AS
SELECT url, fetched_at, status, content_type, location, payload_digest, truncated, record_type, refers_to,
       robots, recovered_from, warc_file, warc_offset, warc_length, record_id,
       coalesce(restricted, false) AS restricted, certificate_fault
FROM fetches WHERE status IS NOT NULL;

CREATE OR REPLACE VIEW fetch_failures AS
SELECT url, fetched_at,
       coalesce(failure, CASE WHEN truncated = 'length' THEN 'too-large' ELSE 'busy' END) AS failure,
       coalesce(detail, CASE WHEN truncated = 'length' THEN 'it was cut at the limit on size'
                             ELSE 'HTTP ' || status END) AS detail,
       warc_file, warc_offset, record_id
FROM fetches f WHERE f.failure IS NOT NULL OR truncated = 'length' OR status IN (408, 429, 502, 503, 504);
