ALTER TABLE job ADD COLUMN script_place VARCHAR;
ALTER TABLE job ADD COLUMN session_id VARCHAR;
ALTER TABLE job ADD COLUMN transaction_id VARCHAR;

ALTER TABLE dataset ADD COLUMN default_rounding_mode VARCHAR;
ALTER TABLE dataset ADD COLUMN default_kms_key_name VARCHAR;
