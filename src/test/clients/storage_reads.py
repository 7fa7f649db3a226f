"""BigQuery's Python client for the Storage Read API, against the server at COPPICE_URL and COPPICE_GRPC."""

import os
from datetime import date, datetime, time, timezone
from decimal import Decimal
from pathlib import Path

import grpc
import pyarrow
from google.cloud import bigquery
from google.cloud.bigquery_storage import BigQueryReadClient
from google.cloud.bigquery_storage_v1.services.big_query_read.transports import BigQueryReadGrpcTransport
from google.oauth2.credentials import Credentials

client = bigquery.Client("my-project", Credentials("dummy"), client_options={"api_endpoint": os.environ["COPPICE_URL"]})
# This channel takes no message of more than 4 MB.
storage = BigQueryReadClient(transport=BigQueryReadGrpcTransport(channel=grpc.insecure_channel(os.environ["COPPICE_GRPC"])))

every_type = Path("every-type.sql").read_text(encoding="utf-8")
last = {
    "n": 100_000,
    "f": 25_000.0,
    "num": Decimal(12_500),
    "big": Decimal("1e-38"),
    "even": True,
    "s": "é100000",
    "bytes": b"\x00\xff",
    "d": date(2024, 2, 29),
    "t": time(1, 2, 3, 4),
    "dt": datetime(2024, 2, 29, 1, 2, 3, 500_000),
    "ts": datetime(2024, 2, 29, 1, 2, 3, 4, timezone.utc),
    "i": pyarrow.MonthDayNano([0, 3, 0]),
    "j": '{"a":[1,null]}',
    "arr": [100_000, 100_001],
    "rec": {"x": 100_000, "times": [datetime(1969, 12, 31, 23, 59, 59, 500_000, timezone.utc)]},
    "nothing": None,
}

# The client asks for LZ4.
job = client.query(every_type)
result = job.to_arrow(bqstorage_client=storage)
result.validate(full=True)
assert result["n"].to_pylist() == list(range(1, 100_001))
assert result.slice(99_999).to_pylist() == [last]
assert result.schema.field("dt").metadata == {b"ARROW:extension:name": b"google:sqlType:datetime"}

# REST gives the same frame, but for what the client itself makes of an INTERVAL and of JSON.
plain = client.query(f"SELECT * EXCEPT (i, j, arr, rec) FROM ({every_type}) WHERE n <= 100 ORDER BY n")
plain.result()
by_grpc = client.list_rows(plain.destination).to_dataframe(bqstorage_client=storage)
assert len(by_grpc) == 100 and by_grpc.equals(plain.to_dataframe(create_bqstorage_client=False))

client.create_dataset("python_reads")
client.query_and_wait(f"CREATE TABLE python_reads.t CLUSTER BY n AS SELECT * FROM `{job.destination}`")
frame = client.list_rows("python_reads.t").to_dataframe(bqstorage_client=storage)
assert sorted(frame.n) == list(range(1, 100_001))
assert client.query("SELECT n FROM python_reads.t WHERE n < 0").to_dataframe(storage).empty


def read(data_format: str, offset: int = 0, **options):
    asked = {
        "table": storage.table_path("my-project", "python_reads", "t"),
        "data_format": data_format,
        "read_options": options,
    }
    session = storage.create_read_session(parent="projects/my-project", read_session=asked, max_stream_count=1)
    return storage.read_rows(session.streams[0].name, offset).rows()


assert list(read("AVRO", 9, row_restriction="n > 99990")) == [last | {"dt": "2024-02-29T01:02:03.500000", "i": "0-0 3 0:0:0"}]
for codec in ("COMPRESSION_UNSPECIFIED", "ZSTD"):
    assert read("ARROW", arrow_serialization_options={"buffer_compression": codec}).to_arrow().equals(result)
assert read("ARROW", selected_fields=["rec.x"], row_restriction="n = 7").to_arrow().to_pylist() == [{"rec": {"x": 7}}]
