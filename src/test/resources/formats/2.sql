-- What 2.zip holds. It is a backup of a server on which this was run, with the account admin and one saved query.
CREATE SCHEMA d OPTIONS (description = 'Every kind of table', labels = [('kept', 'yes')]);

CREATE TABLE d.plain (
  id INT64 NOT NULL OPTIONS (description = 'The key'), f FLOAT64, n NUMERIC(5, 2), big BIGNUMERIC, yes BOOL,
  s STRING(9) DEFAULT 'unset', b BYTES, day DATE, t TIME, dt DATETIME, ts TIMESTAMP, i INTERVAL, j JSON,
  nested ARRAY<STRUCT<x INT64, ys ARRAY<STRING>>>, gone INT64, PRIMARY KEY (id) NOT ENFORCED);
INSERT d.plain VALUES (1, 1.5, 2.25, 1e-38, TRUE, 'é', b'\xff', '2020-01-02', '03:04:05', '2020-01-02 03:04:05',
  '2020-01-02 03:04:05.000006', INTERVAL 1 DAY, JSON '{"a": 1}', [(1, ['y'])], 0);
ALTER TABLE d.plain DROP COLUMN gone;
ALTER TABLE d.plain RENAME COLUMN yes TO flag;
ALTER TABLE d.plain ADD COLUMN later STRING;

CREATE TABLE d.daily PARTITION BY day CLUSTER BY k OPTIONS (require_partition_filter = TRUE) AS
SELECT DATE_FROM_UNIX_DATE(MOD(n, 2)) AS day, n AS k FROM UNNEST(GENERATE_ARRAY(1, 1000)) AS n;
CREATE TABLE d.ranged PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(0, 20, 10)) AS SELECT n FROM UNNEST([1, 15, 99, NULL]) AS n;
CREATE TABLE d.ingested (a INT64) PARTITION BY TIMESTAMP_TRUNC(_PARTITIONTIME, MONTH);
INSERT d.ingested (_PARTITIONTIME, a) VALUES ('2020-02-01', 7);
CREATE TABLE d.cloned CLONE d.ranged;
CREATE SNAPSHOT TABLE d.frozen CLONE d.ranged;
CREATE VIEW d.seen (total) AS SELECT SUM(n) FROM d.ranged;
EXPORT DATA OPTIONS (uri = 'gs://kept/*.csv', format = 'CSV', header = TRUE) AS SELECT 42 AS answer;
CREATE EXTERNAL TABLE d.outside OPTIONS (format = 'CSV', uris = ['gs://kept/*.csv']);

CREATE FUNCTION d.twice(x ANY TYPE) AS (x * 2);
CREATE TABLE FUNCTION d.above(lowest INT64) AS SELECT n FROM d.ranged WHERE n > lowest;
CREATE PROCEDURE d.bump(INOUT x INT64) BEGIN SET x = x + 1; END;
GRANT `roles/bigquery.dataViewer` ON TABLE d.plain TO 'user:reader';
