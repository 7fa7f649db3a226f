# The bq tool, against the server at COPPICE_URL, which must have the sample.
set -euo pipefail

bq() { command bq --api="$COPPICE_URL" --project_id=my-project --oauth_access_token=dummy --quiet --headless "$@"; }
query() { bq --format=csv query --use_legacy_sql=false "$@"; }
expect() { grep -qF -- "$1" <<<"$2" || { echo "Expected $1 in: $2" >&2; exit 1; }; }

bq mk --dataset from_bq >/dev/null
bq load --autodetect --time_partitioning_field=day --clustering_fields=shop from_bq.sales sales.csv
expect '"clustering":{"fields":["shop"]}' "$(bq --format=json show from_bq.sales)"
expect '"totalBytesProcessed":"16"' "$(bq --format=json query --use_legacy_sql=false --dry_run \
  "SELECT SUM(amount) FROM from_bq.sales WHERE day = '2024-01-02'")"
expect 70 "$(query --parameter=since:DATE:2024-01-02 --parameter='shops:ARRAY<STRING>:["north"]' \
  'SELECT SUM(amount) FROM from_bq.sales WHERE day >= @since AND shop IN UNNEST(@shops)')"
bq extract --destination_format=AVRO --compression=SNAPPY --use_avro_logical_types from_bq.sales gs://from-bq/sales.avro >/dev/null
bq load --source_format=AVRO --use_avro_logical_types from_bq.from_avro gs://from-bq/sales.avro >/dev/null
expect '"type":"DATE"' "$(bq --format=json show from_bq.from_avro)"

rows=$(bq --format=json query --use_legacy_sql=false --max_rows=100000 <every-type.sql)
expect 100000 "$(grep -o '"even"' <<<"$rows" | wc -l)"
expect '"arr":["100000","100001"]' "$rows"
expect '"ts":"2024-02-29 01:02:03' "$rows"

expect 'Unrecognized name: nope' "$(query 'SELECT nope' 2>&1 || true)"

# Each of these sends defaults of its own, or a resource as it was received.
bq update --description=Sales from_bq >/dev/null
bq update --description=Sales from_bq.sales >/dev/null
bq mk --use_legacy_sql=false --view='SELECT 1 AS a' from_bq.one >/dev/null
bq cp --snapshot --no_clobber from_bq.sales from_bq.kept >/dev/null
bq extract from_bq.kept gs://my-project/from_bq.csv
bq mk --table --external_table_definition=@CSV=gs://my-project/from_bq.csv from_bq.outside >/dev/null
expect kept "$(bq ls from_bq)"
expect north "$(bq head from_bq.kept)"
expect extract "$(bq ls --jobs)"

bq rm --force from_bq.kept
bq cp from_bq.kept@0 from_bq.recovered >/dev/null
expect north "$(bq head from_bq.recovered)"

# The steps of the partitioning and clustering codelab.
year="FROM \`bigquery-public-data.stackoverflow.posts_questions\` WHERE creation_date BETWEEN '2018-01-01' AND '2019-01-01'"
query "CREATE TABLE from_bq.plain AS SELECT id, title, creation_date, tags $year" >/dev/null
query "CREATE TABLE from_bq.clustered PARTITION BY DATE(creation_date) CLUSTER BY tags
  AS SELECT id, title, creation_date, tags $year" >/dev/null
android() {
  query --nouse_cache --max_rows=1000 "SELECT id, title FROM from_bq.$1
    WHERE creation_date BETWEEN '2018-01-01' AND '2018-02-01' AND tags = 'android' ORDER BY id"
}
plain=$(android plain)
expect id,title "$plain"
[ "$plain" = "$(android clustered)" ]

bq rm --recursive --force from_bq
expect 'Not found' "$(bq show from_bq 2>&1 || true)"
