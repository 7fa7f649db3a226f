-- Tells an account from an earlier one of the same name. The user_name of a job holds it too.
ALTER TABLE account ADD COLUMN identity VARCHAR;
UPDATE account SET identity = name;
ALTER TABLE account ALTER COLUMN identity SET NOT NULL;
