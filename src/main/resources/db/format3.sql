-- The tables of format 3. Format3Migration runs this, moves the rows of the old tables here, and drops those.
-- A column that is marked JSON holds a nested value as Documents writes it.
ALTER TABLE table_file RENAME TO old_table_file;
ALTER TABLE audit RENAME TO old_audit;
DROP INDEX job_by_time;
DROP INDEX job_by_parent;
DROP INDEX job_by_state;
ALTER TABLE job RENAME TO old_job;

-- One row, which each commit brings up to date: the catalog's identity, its count of commits, and a checksum of all else.
CREATE TABLE digest (
    identity BIGINT NOT NULL,
    commits BIGINT NOT NULL,
    checksum BIGINT NOT NULL
);

CREATE TABLE project (
    id VARCHAR PRIMARY KEY,
    name VARCHAR NOT NULL,
    created TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    bucket_taken BOOLEAN NOT NULL
);

CREATE TABLE dataset (
    project VARCHAR NOT NULL,
    dataset VARCHAR NOT NULL,
    created TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    modified TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    location VARCHAR NOT NULL,
    friendly_name VARCHAR NOT NULL,
    description VARCHAR NOT NULL,
    labels VARCHAR NOT NULL, -- JSON
    default_table_expiration VARCHAR, -- ISO 8601, as is the next
    default_partition_expiration VARCHAR,
    max_time_travel_hours BIGINT,
    billing_model VARCHAR,
    PRIMARY KEY (project, dataset)
);

-- Tables and views, each at its latest version. A rename keeps the key, and a replacement has a new one.
CREATE TABLE catalog_table (
    table_key UUID PRIMARY KEY,
    project VARCHAR NOT NULL,
    dataset VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    version BIGINT NOT NULL,
    created TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    modified TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    definition VARCHAR NOT NULL, -- JSON, as are the rest
    schema VARCHAR NOT NULL,
    layout VARCHAR NOT NULL,
    options VARCHAR NOT NULL,
    UNIQUE (project, dataset, name)
);

-- A file is in the versions of a table from added_version up to, but not including, removed_version.
-- Copies of a table share paths. The ids give the order of a partition's files.
CREATE TABLE table_file (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    table_key UUID,
    added_version BIGINT NOT NULL,
    removed_version BIGINT,
    path VARCHAR NOT NULL,
    partition_id BIGINT NOT NULL,
    row_count BIGINT NOT NULL,
    physical_bytes BIGINT NOT NULL,
    logical_bytes BIGINT NOT NULL,
    written TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    sorted_by VARCHAR NOT NULL, -- JSON
    large_values VARCHAR -- JSON
);
CREATE INDEX table_file_by_path ON table_file (path);

CREATE TABLE routine (
    project VARCHAR NOT NULL,
    dataset VARCHAR NOT NULL,
    routine VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    parameters VARCHAR NOT NULL, -- JSON
    return_type VARCHAR, -- JSON
    body VARCHAR NOT NULL,
    description VARCHAR NOT NULL,
    created TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    modified TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    PRIMARY KEY (project, dataset, routine)
);

-- The parts of the key that a resource lacks are empty.
CREATE TABLE policy (
    kind VARCHAR NOT NULL,
    project VARCHAR NOT NULL,
    dataset VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    grants VARCHAR NOT NULL, -- JSON
    restricted_columns VARCHAR NOT NULL, -- JSON
    PRIMARY KEY (kind, project, dataset, name)
);

CREATE TABLE audit (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    time TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    user_name VARCHAR NOT NULL,
    action VARCHAR NOT NULL
);

-- The owner is the identity of an account.
CREATE TABLE job (
    project VARCHAR NOT NULL,
    id VARCHAR NOT NULL,
    parent_id VARCHAR,
    user_name VARCHAR NOT NULL,
    owner VARCHAR NOT NULL,
    type VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    default_project VARCHAR,
    default_dataset VARCHAR,
    labels VARCHAR NOT NULL, -- JSON
    configuration VARCHAR NOT NULL,
    created TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    started TIMESTAMP(9) WITH TIME ZONE,
    ended TIMESTAMP(9) WITH TIME ZONE,
    report VARCHAR NOT NULL, -- JSON
    result_project VARCHAR,
    result_dataset VARCHAR,
    result_table VARCHAR,
    child_jobs INT NOT NULL,
    failure VARCHAR, -- JSON
    weight INT NOT NULL,
    PRIMARY KEY (project, id)
);
CREATE INDEX job_by_time ON job (created DESC);
CREATE INDEX job_by_parent ON job (parent_id);
CREATE INDEX job_by_end ON job (ended);

-- Tells an account from an earlier one of the same name.
ALTER TABLE account ADD COLUMN identity VARCHAR;
UPDATE account SET identity = name;
ALTER TABLE account ALTER COLUMN identity SET NOT NULL;

-- What the console keeps for each user. An owner is a name, which has no account while accounts are off.
CREATE TABLE saved_query (
    id VARCHAR PRIMARY KEY,
    owner VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    sql VARCHAR NOT NULL,
    modified TIMESTAMP(9) WITH TIME ZONE NOT NULL
);
CREATE INDEX saved_query_by_owner ON saved_query (owner);

CREATE TABLE editor_tab (
    id VARCHAR PRIMARY KEY,
    owner VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    created TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    sql VARCHAR NOT NULL,
    revision BIGINT NOT NULL,
    saved_query VARCHAR,
    last_run_project VARCHAR,
    last_run_job VARCHAR,
    closed TIMESTAMP(9) WITH TIME ZONE,
    use_cache BOOLEAN NOT NULL,
    timeout_seconds BIGINT,
    maximum_bytes_billed BIGINT,
    destination_project VARCHAR,
    destination_dataset VARCHAR,
    destination_table VARCHAR,
    write_mode VARCHAR NOT NULL,
    engine VARCHAR,
    writer VARCHAR,
    saved_version VARCHAR
);
CREATE INDEX editor_tab_by_owner ON editor_tab (owner);

CREATE TABLE editor_defaults (
    owner VARCHAR PRIMARY KEY,
    use_cache BOOLEAN NOT NULL,
    timeout_seconds BIGINT,
    maximum_bytes_billed BIGINT,
    engine VARCHAR
);

CREATE TABLE star (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    owner VARCHAR NOT NULL,
    resource VARCHAR NOT NULL,
    UNIQUE (owner, resource)
);
