-- A stream of the Storage Write API. Its staged files are rows of table_file, with its stream_key for their table_key.
CREATE TABLE write_stream (
    stream_key UUID PRIMARY KEY,
    project VARCHAR NOT NULL,
    dataset VARCHAR NOT NULL,
    table_name VARCHAR NOT NULL, -- with any partition decorator
    name VARCHAR NOT NULL,
    table_key UUID NOT NULL,
    kind VARCHAR NOT NULL,
    created TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    used TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    row_count BIGINT NOT NULL,
    first_staged BIGINT NOT NULL,
    staged_schema VARCHAR NOT NULL, -- JSON
    ended TIMESTAMP(9) WITH TIME ZONE,
    committed TIMESTAMP(9) WITH TIME ZONE
);
