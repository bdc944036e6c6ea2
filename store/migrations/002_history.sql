ALTER TABLE withholding_log ADD COLUMN name VARCHAR;  -- a withheld comment's id, or a commenter's name
ALTER TABLE withholding_log ADD COLUMN signs VARCHAR[];  -- hashes by which the post or comment is known again
ALTER TABLE withholding_log ALTER COLUMN url DROP NOT NULL;  -- a commenter may be withheld on every blog

-- What each line of withholding_log has been found to cover. Worked out again whenever the log or a blog changes.
CREATE TABLE withheld_names (line INTEGER NOT NULL, page_key VARCHAR NOT NULL);
CREATE TABLE withheld_comments (
    line INTEGER NOT NULL, post_key VARCHAR NOT NULL, id VARCHAR NOT NULL, text VARCHAR NOT NULL
);
-- The log is copied again, so that earlier takedowns follow their posts too.
UPDATE seedloft_meta SET value = '' WHERE key = 'decisions';

-- Whether the row is for an address in its line's `merged`. Null if the line has no such field.
ALTER TABLE decision_log ADD COLUMN merged BOOLEAN;

ALTER TABLE blog_pages ADD COLUMN flag VARCHAR;
-- Version 1 marked posts gone during maintenance, so the next harvest asks about these again.
UPDATE blog_pages SET due = true WHERE state = 'gone' AND reason NOT LIKE 'HTTP 4%';
ALTER TABLE post_readings ADD COLUMN suspected VARCHAR;
ALTER TABLE post_readings ADD COLUMN comment_widget VARCHAR;
ALTER TABLE blog_pages ADD COLUMN interstitial VARCHAR;
UPDATE blog_pages SET interstitial = reason[14:] WHERE starts_with(reason, 'blocked by a ');

-- What is left of a reading when a later one with the same text takes its place.
CREATE TABLE replaced_readings (
    blog VARCHAR NOT NULL,
    page_key VARCHAR NOT NULL,
    digest VARCHAR NOT NULL,
    record_id VARCHAR NOT NULL,
    fetched_at TIMESTAMPTZ NOT NULL,
    read_at TIMESTAMPTZ NOT NULL,
    comments STRUCT(  -- all of them, if the later one lacks any
        id VARCHAR, parent VARCHAR, author VARCHAR, published VARCHAR, text VARCHAR, pingback BOOLEAN
    )[] NOT NULL
);

CREATE TABLE version_checks (
    blog VARCHAR NOT NULL,
    page_key VARCHAR NOT NULL,
    digest VARCHAR NOT NULL,
    post_key VARCHAR NOT NULL,  -- this and read_at tell whether the check is of the reading as it now stands
    read_at TIMESTAMPTZ NOT NULL,
    flag VARCHAR,
    flag_reason VARCHAR,
    held_back BOOLEAN NOT NULL,
    opening VARCHAR NOT NULL
);

-- What only earlier captures of a page need in order to replay.
CREATE TABLE former_needs (owner VARCHAR NOT NULL, url VARCHAR NOT NULL, need VARCHAR NOT NULL);

ALTER TABLE fetches ADD COLUMN restricted BOOLEAN;
ALTER TABLE fetches ADD COLUMN certificate_fault VARCHAR;
ALTER TABLE requisites ADD COLUMN roles MAP(VARCHAR, VARCHAR);
ALTER TABLE requisites ADD COLUMN alternatives VARCHAR[][];

CREATE TABLE renderings (
    url VARCHAR PRIMARY KEY,
    checked_by VARCHAR NOT NULL,
    requested VARCHAR[] NOT NULL,
    frames VARCHAR[] NOT NULL,
    lacked VARCHAR[] NOT NULL,
    dropped VARCHAR[] NOT NULL,
    streams VARCHAR[] NOT NULL,
    is_walled BOOLEAN NOT NULL,
    problem VARCHAR,
    record_id VARCHAR
);

-- The requisites that harvest.exclude kept from being fetched. Worked out again by every harvest.
CREATE TABLE excluded_urls (url VARCHAR NOT NULL);

INSERT INTO seedloft_meta SELECT 'unchecked', '' FROM post_readings LIMIT 1;

-- Version 1 stored URLs with their passwords. Seedloft removes them when it finds this key.
INSERT INTO seedloft_meta SELECT 'passwords', 'yes' FROM seedloft_meta WHERE key = 'version';
