-- Tells an account from an earlier one of the same name. The user_name of a job holds it too.
ALTER TABLE account ADD COLUMN identity VARCHAR;
UPDATE account SET identity = name;
ALTER TABLE account ALTER COLUMN identity SET NOT NULL;

-- One row, which each commit brings up to date: the catalog's identity, its count of commits, and a checksum of all else.
CREATE TABLE seal (
    identity BIGINT NOT NULL,
    commits BIGINT NOT NULL,
    checksum BIGINT NOT NULL
);
