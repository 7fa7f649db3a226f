-- Projects, datasets, tables, routines and policies, each as a JSON document.
CREATE TABLE resource (
    kind VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    document VARCHAR NOT NULL,
    PRIMARY KEY (kind, name)
);

-- The files of each table's current version. Copies of a table share paths.
CREATE TABLE table_file (
    place BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    table_name VARCHAR NOT NULL,
    path VARCHAR NOT NULL,
    document VARCHAR NOT NULL,
    UNIQUE (table_name, path)
);

-- Files that no table has any more, until they are deleted.
CREATE TABLE dropped_file (
    path VARCHAR PRIMARY KEY,
    document VARCHAR NOT NULL
);

CREATE TABLE job (
    project VARCHAR NOT NULL,
    id VARCHAR NOT NULL,
    parent_id VARCHAR,
    user_name VARCHAR NOT NULL,
    created BIGINT NOT NULL,
    done BOOLEAN NOT NULL,
    document VARCHAR NOT NULL,
    PRIMARY KEY (project, id)
);
CREATE INDEX job_by_time ON job (created DESC);
CREATE INDEX job_by_parent ON job (parent_id);
CREATE INDEX job_by_state ON job (done);

CREATE TABLE account (
    name VARCHAR PRIMARY KEY,
    password_hash VARCHAR NOT NULL,
    admin BOOLEAN NOT NULL
);

CREATE TABLE api_token (
    hash VARCHAR PRIMARY KEY,
    id VARCHAR NOT NULL UNIQUE,
    user_name VARCHAR NOT NULL REFERENCES account (name) ON DELETE CASCADE,
    label VARCHAR NOT NULL,
    created TIMESTAMP WITH TIME ZONE NOT NULL
);

CREATE TABLE audit (
    place BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    document VARCHAR NOT NULL
);
