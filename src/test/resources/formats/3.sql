-- 3.zip is a backup of a server on which 2.sql was run, with the account admin and one saved query. 2-full.zip is 2.zip,
-- taken further by the release that wrote it. Both also have the account reader, with a token, a saved query, an editor
-- tab and a star, a closed tab of admin's, and the rows of a dropped table's file. These were run on both:
CREATE SCHEMA e OPTIONS (default_table_expiration_days = 2, default_partition_expiration_days = 3, labels = [('a', 'b')]);
CREATE FUNCTION e.typed(x INT64) RETURNS STRING AS (CAST(x AS STRING));
GRANT `roles/bigquery.dataViewer` ON SCHEMA e TO 'user:reader';
SELECT nothing;
