ALTER TABLE job ADD COLUMN script_place VARCHAR;
ALTER TABLE job ADD COLUMN session_id VARCHAR;
ALTER TABLE job ADD COLUMN transaction_id VARCHAR;

ALTER TABLE dataset ADD COLUMN default_rounding_mode VARCHAR;
ALTER TABLE dataset ADD COLUMN default_kms_key_name VARCHAR;
ALTER TABLE editor_tab ADD COLUMN use_session BOOLEAN DEFAULT FALSE NOT NULL;
ALTER TABLE editor_tab ADD COLUMN session_id VARCHAR;

-- It has a row once the directory is seeded.
CREATE TABLE seed (source VARCHAR NOT NULL);
