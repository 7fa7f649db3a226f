-- A row with no table_key is a file that is left to delete. Revisions now say when a file came and went.
UPDATE table_file SET table_key = NULL WHERE removed_version IS NOT NULL;
ALTER TABLE table_file DROP COLUMN added_version, removed_version;

-- A deleted table, or with no table_name a deleted dataset. The numbers give their order.
CREATE TABLE deletion (
    id UUID PRIMARY KEY,
    number BIGINT NOT NULL,
    time TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    author VARCHAR NOT NULL, -- JSON
    table_name VARCHAR,
    dataset VARCHAR NOT NULL, -- JSON, as are the rest
    routines VARCHAR NOT NULL,
    policies VARCHAR NOT NULL
);

-- Whose revisions they are: the table's of this name, or that of a deletion.
CREATE TABLE table_history (
    id UUID PRIMARY KEY,
    project VARCHAR NOT NULL,
    dataset VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    deletion UUID
);

CREATE TABLE revision (
    history UUID NOT NULL,
    number BIGINT NOT NULL,
    time TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    author VARCHAR NOT NULL, -- JSON
    kind VARCHAR NOT NULL,
    base_version BIGINT NOT NULL,
    base_time TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    former VARCHAR, -- JSON
    files VARCHAR NOT NULL, -- JSON
    inserted_rows BIGINT NOT NULL,
    updated_rows BIGINT NOT NULL,
    deleted_rows BIGINT NOT NULL,
    PRIMARY KEY (history, number)
);
