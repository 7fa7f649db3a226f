"""BigQuery's Python client, against the server at COPPICE_URL."""

import os
from datetime import date, datetime, time, timezone
from decimal import Decimal
from pathlib import Path

import pandas
from google.api_core.exceptions import BadRequest, Conflict, NotFound
from google.cloud import bigquery
from google.oauth2.credentials import Credentials

client = bigquery.Client(
    project="my-project",
    credentials=Credentials("dummy"),
    client_options={"api_endpoint": os.environ["COPPICE_URL"]},
)


def fails_with(error: type[Exception], action) -> str:
    try:
        action()
    except error as caught:
        return str(caught)
    raise AssertionError(f"expected {error.__name__}")


client.create_dataset("from_python")
fails_with(Conflict, lambda: client.create_dataset("from_python"))

layout = bigquery.LoadJobConfig(
    autodetect=True, time_partitioning=bigquery.TimePartitioning(field="day"), clustering_fields=["shop"]
)
with open("sales.csv", "rb") as file:
    assert client.load_table_from_file(file, "from_python.sales", job_config=layout).result().output_rows == 4
table = client.get_table("from_python.sales")
assert (table.num_rows, table.time_partitioning.field, table.clustering_fields) == (4, "day", ["shop"])

table.description = "Sales by day"
assert client.update_table(table, ["description"]).description == "Sales by day"

one_day = "SELECT SUM(amount) FROM from_python.sales WHERE day = '2024-01-02'"
assert client.query(one_day, bigquery.QueryJobConfig(dry_run=True)).total_bytes_processed == 16

parameters = bigquery.QueryJobConfig(
    query_parameters=[
        bigquery.ScalarQueryParameter("since", "DATE", date(2024, 1, 2)),
        bigquery.ArrayQueryParameter("shops", "STRING", ["north"]),
    ]
)
total = "SELECT SUM(amount) FROM from_python.sales WHERE day >= @since AND shop IN UNNEST(@shops)"
assert [row[0] for row in client.query_and_wait(total, job_config=parameters)] == [70]

rows = list(client.query(Path("every-type.sql").read_text(encoding="utf-8")).result(page_size=30_000))
assert [row.n for row in rows] == list(range(1, 100_001))
last = rows[-1]
assert (last.f, last.num, last.big, last.even) == (25_000.0, Decimal(12_500), Decimal("1e-38"), True)
assert (last.s, last.bytes, last.nothing, last.j) == ("é100000", b"\x00\xff", None, {"a": [1, None]})
assert (last.d, last.t, last.dt) == (date(2024, 2, 29), time(1, 2, 3, 4), datetime(2024, 2, 29, 1, 2, 3, 500_000))
assert (last.ts, last.i.days) == (datetime(2024, 2, 29, 1, 2, 3, 4, timezone.utc), 3)
assert last.arr == [100_000, 100_001]
assert last.rec == {"x": 100_000, "times": [datetime(1969, 12, 31, 23, 59, 59, 500_000, timezone.utc)]}

frame = pandas.DataFrame(
    {"id": [1, 2], "name": ["a", None], "seen": pandas.to_datetime(["2024-01-01", "2024-01-02"], utc=True)}
)
client.load_table_from_dataframe(frame, "from_python.frame").result()
back = client.query("SELECT * FROM from_python.frame ORDER BY id").to_dataframe(create_bqstorage_client=False)
assert back.id.tolist() == [1, 2] and back.name.isna().tolist() == [False, True]
assert back.seen.tolist() == frame.seen.tolist()

assert client.insert_rows_json("from_python.sales", [{"day": "2024-01-04", "shop": "east", "amount": 5}]) == []
assert len(list(client.list_rows("from_python.sales"))) == 5
assert client.query("DELETE from_python.sales WHERE shop = 'north'").result().num_dml_affected_rows == 3
loaded = f"from_python.sales@{round(table.modified.timestamp() * 1000)}"
client.copy_table(loaded, "from_python.recovered").result()
assert len(list(client.list_rows(loaded))) == client.get_table("from_python.recovered").num_rows == 4

assert "Unrecognized name: nope at [1:8]" in fails_with(BadRequest, lambda: client.query("SELECT nope").result())
fails_with(NotFound, lambda: client.query_and_wait("SELECT * FROM from_python.missing"))
assert {job.job_type for job in client.list_jobs()} >= {"query", "load"}

client.delete_dataset("from_python", delete_contents=True)
fails_with(NotFound, lambda: client.get_dataset("from_python"))
