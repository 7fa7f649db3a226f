"""pandas-gbq and ibis, against the server at COPPICE_URL and COPPICE_GRPC."""

import os
import tempfile
from datetime import date, datetime, time, timezone
from decimal import Decimal

import grpc
import ibis
import pandas
import pandas_gbq
from google.cloud import bigquery
from google.cloud.bigquery_storage import BigQueryReadClient
from google.cloud.bigquery_storage_v1.services.big_query_read.transports import BigQueryReadGrpcTransport
from google.oauth2.credentials import Credentials

os.environ["BIGQUERY_EMULATOR_HOST"] = os.environ["COPPICE_URL"]
pandas_gbq.context.credentials = Credentials("dummy")
pandas_gbq.context.project = "my-project"
client = bigquery.Client(project="my-project", credentials=Credentials("dummy"))


def rows_of(table: str) -> list[dict]:
    return [dict(row) for row in client.query_and_wait(f"SELECT * FROM frames.{table} ORDER BY id")]


def write(rows: list[dict], table: str, **options) -> None:
    pandas_gbq.to_gbq(pandas.DataFrame(rows), f"frames.{table}", progress_bar=False, **options)


flat = {
    "id": 2**63 - 1,
    "f": 0.1 + 0.2,
    "yes": True,
    "s": 'é,"a"\nb',
    "num": Decimal("-1.000000001"),
    "big": Decimal("1.00000000000000000001"),
    "d": date(2024, 2, 29),
    "t": time(1, 2, 3, 4),
    "dt": datetime(1969, 12, 31, 23, 59, 59, 500_000),
    "ts": datetime(2024, 2, 29, 1, 2, 3, 4, timezone.utc),
}
nested = flat | {"bytes": b"\x00\xff", "arr": [1, 2], "rec": {"x": 1, "names": ["a"]}}

for method, row in (("load_parquet", nested), ("load_csv", flat)):
    write([row], method, api_method=method)
    write([row], method, api_method=method, if_exists="append")
    try:
        write([row], method, api_method=method, if_exists="fail")
        raise AssertionError("expected a refusal")
    except pandas_gbq.gbq.TableCreationError:
        assert rows_of(method) == [row, row]

back = pandas_gbq.read_gbq("frames.load_csv", progress_bar_type=None)
assert back.to_dict("records") == [flat, flat]
write([{"id": "other"}], "load_csv", if_exists="replace")
assert rows_of("load_csv") == [{"id": "other"}]

channel = grpc.insecure_channel(os.environ["COPPICE_GRPC"])
storage = BigQueryReadClient(transport=BigQueryReadGrpcTransport(channel=channel))
con = ibis.bigquery.connect(client=client, storage_client=storage, dataset_id="frames")
sales = con.create_table("sales_1", ibis.memtable({"id": [1, 2], "shop": ["north", "south"]}))
con.insert("sales_1", [{"id": 3, "shop": "north"}])
con.upsert("sales_1", pandas.DataFrame({"id": [2], "shop": ["east"]}), on="id")
assert [row["shop"] for row in rows_of("sales_1")] == ["north", "east", "north"]

with sales.group_by("shop").agg(total=sales.id.sum()).cache() as totals:
    assert totals.order_by("shop").total.execute().tolist() == [2, 4]

con.create_table("sales_2", sales.limit(1))
both = con.table("sales_*")
assert both.count().execute() == 4 and both.filter(both._TABLE_SUFFIX == "2").count().execute() == 1

with tempfile.TemporaryDirectory() as folder:
    for n in range(3):
        pandas.DataFrame({"n": [n, 10]}).to_parquet(f"{folder}/{n}.parquet")
    assert con.read_parquet(f"{folder}/*.parquet").n.sum().execute() == 33

# More than a page comes through the Storage API, and so fails without it.
numbers = con.sql("SELECT n FROM UNNEST(GENERATE_ARRAY(1, 110000)) AS n").order_by(ibis.desc("n"))
assert numbers.n.execute().tolist() == list(range(110_000, 0, -1))
assert numbers.to_pyarrow_batches().read_all().num_rows == 110_000
channel.close()
try:
    numbers.execute()
    raise AssertionError("expected a failure")
except ValueError as error:
    assert "closed channel" in str(error), error
