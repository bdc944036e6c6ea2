ALTER TABLE blog_pages ADD COLUMN part_of VARCHAR;
ALTER TABLE post_readings ADD COLUMN page_digests MAP(VARCHAR, VARCHAR);
ALTER TABLE post_readings ADD COLUMN full_sizes MAP(VARCHAR, VARCHAR);
ALTER TABLE blog_harvests ADD COLUMN listing VARCHAR;
ALTER TABLE seed_scores ADD COLUMN kinds VARCHAR[];
ALTER TABLE seed_scores ADD COLUMN kind_evidence VARCHAR;
ALTER TABLE seed_scores ADD COLUMN plain_rank INTEGER;
ALTER TABLE seed_scores ADD COLUMN variety VARCHAR;
ALTER TABLE seed_scores ADD COLUMN event_site STRUCT(home VARCHAR, key VARCHAR, scope VARCHAR, reason VARCHAR);
ALTER TABLE seed_pages ADD COLUMN stated_kind VARCHAR;
ALTER TABLE seed_pages ADD COLUMN adult BOOLEAN;
ALTER TABLE site_profiles ADD COLUMN adult BOOLEAN;

-- A copy of background/domains.json, for the view `sites`.
CREATE TABLE registrations (
    site VARCHAR PRIMARY KEY,
    asked_at TIMESTAMPTZ NOT NULL,
    registered_at TIMESTAMPTZ,
    expires_at TIMESTAMPTZ
);

-- A page has one row once its readings have been checked: the last good one.
CREATE TABLE standing_readings (
    blog VARCHAR,
    page_key VARCHAR,
    record_id VARCHAR,
    fetched_at TIMESTAMPTZ NOT NULL,
    read_at TIMESTAMPTZ NOT NULL,
    url VARCHAR NOT NULL,
    title VARCHAR,
    text VARCHAR NOT NULL,
    html VARCHAR NOT NULL,
    language VARCHAR,
    links VARCHAR[] NOT NULL,
    media VARCHAR[] NOT NULL,
    suspected VARCHAR,
    flags VARCHAR[],  -- null until it has been checked
    flag_reason VARCHAR,
    PRIMARY KEY (blog, page_key, record_id)
);

-- Comments that a service keeps apart from the page. core/models/comments.py explains the columns.
CREATE TABLE thread_readings (
    blog VARCHAR,
    page_key VARCHAR,
    service VARCHAR,
    fetched_at TIMESTAMPTZ,
    record_id VARCHAR NOT NULL,
    urls VARCHAR[] NOT NULL,
    stated BIGINT,
    is_whole BOOLEAN NOT NULL,
    cause VARCHAR,
    detail VARCHAR,
    PRIMARY KEY (blog, page_key, service, fetched_at)
);
CREATE TABLE service_comments (
    blog VARCHAR,
    page_key VARCHAR,
    digest VARCHAR,
    service VARCHAR NOT NULL,
    fetched_at TIMESTAMPTZ NOT NULL,
    record_id VARCHAR NOT NULL,
    place INTEGER NOT NULL,
    comment STRUCT(
        id VARCHAR, parent VARCHAR, author VARCHAR, published VARCHAR, text VARCHAR, pingback BOOLEAN
    ) NOT NULL,
    PRIMARY KEY (blog, page_key, digest)
);

-- A line from another copy's appraisal record keeps its curator and time, so these say who read it in.
ALTER TABLE decision_log ADD COLUMN imported_by VARCHAR;
ALTER TABLE decision_log ADD COLUMN imported_at TIMESTAMPTZ;
-- The page's title in that record, and its other URLs if it was no seed of this copy.
ALTER TABLE decision_log ADD COLUMN imported_title VARCHAR;
ALTER TABLE decision_log ADD COLUMN imported_variants VARCHAR[];

ALTER TABLE seed_pages ADD COLUMN stated_key VARCHAR;
ALTER TABLE seed_pages ADD COLUMN static_digest VARCHAR;
-- The next `score` looks for a cleaner URL for these. It reuses the responses that are held.
UPDATE seed_pages SET settled = false
WHERE liveness = 'live' AND regexp_matches(url, '\?|.https?:') AND url NOT IN (SELECT url FROM seed_watches);

-- Pages that proved to be one, though no redirect joins them. quality/pages/merges.py explains the columns.
CREATE TABLE page_merges (key VARCHAR PRIMARY KEY, seed VARCHAR NOT NULL, url VARCHAR);

-- How the seeds of a bulk action were chosen, in words. Only the action's first line has it.
ALTER TABLE decision_log ADD COLUMN filter VARCHAR;

-- The lines of decisions.jsonl of the kinds in core/decisions/kinds, and those that undo them.
CREATE TABLE entry_log (
    line INTEGER NOT NULL,
    kind VARCHAR,  -- null if it undoes
    url VARCHAR,  -- the page that it is about, if there is one
    page_key VARCHAR,
    entry VARCHAR NOT NULL,  -- the whole line, in JSON
    curator VARCHAR,
    decided_at TIMESTAMPTZ NOT NULL,
    action VARCHAR NOT NULL,
    undoes VARCHAR
);

-- Each record of an owner's export that has been read. core/models/harvests.py explains the columns.
CREATE TABLE export_records (
    record_id VARCHAR PRIMARY KEY,
    blog VARCHAR NOT NULL,
    site VARCHAR NOT NULL,
    file VARCHAR NOT NULL,
    format VARCHAR NOT NULL,
    fetched_at TIMESTAMPTZ NOT NULL,
    read_at TIMESTAMPTZ NOT NULL,
    is_of_service BOOLEAN NOT NULL,
    title VARCHAR,
    is_whole BOOLEAN
);
CREATE TABLE exported_comments (
    page_key VARCHAR,
    digest VARCHAR,
    url VARCHAR NOT NULL,
    title VARCHAR,
    service VARCHAR NOT NULL,
    record_id VARCHAR NOT NULL,
    read_at TIMESTAMPTZ NOT NULL,
    place INTEGER NOT NULL,
    comment STRUCT(
        id VARCHAR, parent VARCHAR, author VARCHAR, published VARCHAR, text VARCHAR, pingback BOOLEAN
    ) NOT NULL,
    PRIMARY KEY (page_key, digest)
);
ALTER TABLE post_readings ADD COLUMN exported STRUCT(url VARCHAR, guid VARCHAR, updated VARCHAR, restricted BOOLEAN);
ALTER TABLE standing_readings ADD COLUMN is_exported BOOLEAN DEFAULT false;
-- An export and a capture have this same version, and the other of the two stands for it.
ALTER TABLE version_checks ADD COLUMN is_repeat BOOLEAN;

-- The post that the comments in each record of an export are on. store/exported/comments.py fills both tables.
CREATE TABLE placed_threads (
    record_id VARCHAR NOT NULL,
    blog VARCHAR NOT NULL,
    post_key VARCHAR NOT NULL,
    gone BOOLEAN NOT NULL,
    page STRUCT(url VARCHAR, blog VARCHAR, title VARCHAR),  -- what they are on, if it is no post that is held
    checksum VARCHAR  -- of all the post's comments; null if they are shown as this record has them
);
-- For a post with a checksum, each comment that an export has, once.
CREATE TABLE joined_comments (
    blog VARCHAR NOT NULL,
    post_key VARCHAR NOT NULL,
    checksum VARCHAR NOT NULL,
    record_id VARCHAR NOT NULL,  -- with the digest, its first copy in exported_comments
    digest VARCHAR NOT NULL,
    is_harvested BOOLEAN NOT NULL,  -- if so, the harvest's comment with this id is shown
    place INTEGER NOT NULL,
    id VARCHAR NOT NULL,
    parent VARCHAR,
    author VARCHAR,
    published VARCHAR
);
