-- 4.zip is a backup of a server on which 2.sql was run, with the account admin, one saved query, and a tab in session mode.
-- That tab's session was live, and had committed one transaction and made a temporary table. d.kept.secret has a policy tag,
-- and d.kept a conditional grant to reader. These were run too:
CREATE SCHEMA billed OPTIONS (
  default_rounding_mode = 'ROUND_HALF_EVEN', storage_billing_model = 'PHYSICAL', max_time_travel_hours = 72);
CREATE TABLE d.kept (even NUMERIC(3, 1) OPTIONS (rounding_mode = 'ROUND_HALF_EVEN'), secret STRING)
OPTIONS (enable_change_history = TRUE);
GRANT `roles/bigquery.dataViewer` ON TABLE d.kept TO 'group:team@example.com', 'serviceAccount:etl@example.com';
CREATE AGGREGATE FUNCTION d.scaled(x INT64, factor INT64 NOT AGGREGATE) AS (SUM(x) * factor);
CREATE TABLE d.before (a INT64);
ALTER TABLE d.before RENAME TO after;
