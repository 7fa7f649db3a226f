-- 5.zip is a backup of a server on which these lines were run, one at each full hour from 2027-01-01 01:00 UTC, with
-- re-clustering at half past. d.t's column secret was restricted before it was dropped.
CREATE SCHEMA d; CREATE TABLE d.t CLUSTER BY id OPTIONS (enable_change_history = TRUE) AS SELECT 1 AS id, 'a' AS v, 7 AS secret;
INSERT d.t VALUES (2, 'b', 8);
MERGE d.t USING (SELECT * FROM UNNEST([2, 3]) AS n) ON id = n WHEN MATCHED THEN UPDATE SET v = 'c' WHEN NOT MATCHED THEN INSERT VALUES (n, 'd', 9);
ALTER TABLE d.t DROP COLUMN secret;
DELETE d.t WHERE id = 1;
CREATE TABLE d.gone AS SELECT 'first' AS v;
CREATE OR REPLACE TABLE d.gone AS SELECT 2 AS n; DROP TABLE d.gone;
CREATE SCHEMA e OPTIONS (max_time_travel_hours = 48); CREATE TABLE e.u AS SELECT 5 AS n; CREATE VIEW e.w AS SELECT n FROM e.u;
CREATE FUNCTION e.twice(x INT64) RETURNS INT64 AS (x * 2); GRANT `roles/bigquery.dataViewer` ON TABLE e.u TO 'user:reader';
DROP SCHEMA e CASCADE;
