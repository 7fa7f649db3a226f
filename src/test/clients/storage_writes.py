"""BigQuery's Python client for the Storage Write API, against the server at COPPICE_URL and COPPICE_GRPC."""

import os
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import grpc
import pyarrow
from dateutil.relativedelta import relativedelta
from google.api_core.exceptions import AlreadyExists, InvalidArgument
from google.cloud import bigquery
from google.cloud.bigquery_storage_v1 import BigQueryWriteClient, types, writer
from google.cloud.bigquery_storage_v1.services.big_query_write.transports import BigQueryWriteGrpcTransport
from google.oauth2.credentials import Credentials
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format, timestamp_pb2

client = bigquery.Client(
    project="my-project",
    credentials=Credentials("dummy"),
    client_options={"api_endpoint": os.environ["COPPICE_URL"]},
)
writes = BigQueryWriteClient(
    transport=BigQueryWriteGrpcTransport(channel=grpc.insecure_channel(os.environ["COPPICE_GRPC"]))
)
client.create_dataset("python_writes")


def table(name: str, columns: str) -> str:
    client.query_and_wait(f"CREATE TABLE python_writes.{name} ({columns})")
    return writes.table_path("my-project", "python_writes", name)


def rows_of(query: str) -> list[dict]:
    return [dict(row) for row in client.query_and_wait(query)]


def arrow_stream(name: str, schema: pyarrow.Schema) -> writer.AppendRowsStream:
    template = types.AppendRowsRequest(write_stream=name)
    template.arrow_rows.writer_schema.serialized_schema = schema.serialize().to_pybytes()
    return writer.AppendRowsStream(writes, template)


def arrow_request(message: bytes) -> types.AppendRowsRequest:
    request = types.AppendRowsRequest()
    request.arrow_rows.rows.serialized_record_batch = message
    return request


# Every type in Arrow, through the default stream.
moment = datetime(2024, 2, 29, 1, 2, 3, 4)
columns = {
    "n": ("INT64", pyarrow.int64(), -(2**63)),
    "yes": ("BOOL", pyarrow.bool_(), True),
    "f": ("FLOAT64", pyarrow.float64(), 0.1),
    "num": ("NUMERIC", pyarrow.decimal128(38, 9), Decimal("-99999999999999999999999999999.999999999")),
    "big": ("BIGNUMERIC", pyarrow.decimal256(76, 38), Decimal("1e-38")),
    "s": ("STRING", pyarrow.string(), "é😀"),
    "b": ("BYTES", pyarrow.binary(), b"\x00\xff"),
    "d": ("DATE", pyarrow.date32(), date(1, 1, 1)),
    "t": ("TIME", pyarrow.time64("us"), time(23, 59, 59, 999999)),
    "dt": ("DATETIME", pyarrow.timestamp("us"), moment),
    "ts": ("TIMESTAMP", pyarrow.timestamp("us", "UTC"), moment.replace(tzinfo=timezone.utc)),
    "i": ("INTERVAL", pyarrow.month_day_nano_interval(), relativedelta(months=14, days=3, microseconds=5)),
    "j": ("JSON", pyarrow.string(), '{"a": [1, null]}'),
    "arr": ("ARRAY<STRING>", pyarrow.large_list(pyarrow.large_string()), ["a", ""]),
    "rec": ("STRUCT<x ARRAY<INT64>>", pyarrow.struct([("x", pyarrow.list_(pyarrow.int8()))]), {"x": [1, -2]}),
}
path = table("every_type", ", ".join(f"{name} {sql}" for name, (sql, _, _) in columns.items()))
# A slice's buffers start in the middle of their parent's.
batch = pyarrow.record_batch(
    {name: pyarrow.array([value, None, value], kind) for name, (_, kind, value) in columns.items()}
).slice(1)
stream = arrow_stream(f"{path}/streams/_default", batch.schema)
stream.send(arrow_request(batch.serialize().to_pybytes())).result()
stream.close()
assert rows_of("SELECT * FROM python_writes.every_type ORDER BY n") == [
    dict.fromkeys(columns) | {"arr": []},
    {name: value for name, (_, _, value) in columns.items()} | {"j": {"a": [1, None]}},
]

# Compressed buffers, of several LZ4 blocks each, through a pending stream.
path = table("compressed", "n INT64, s STRING")
batch = pyarrow.record_batch({"n": range(50_000), "s": [f"row {n}" for n in range(50_000)]})
pending = writes.create_write_stream(parent=path, write_stream=types.WriteStream(type_="PENDING")).name
stream = arrow_stream(pending, batch.schema)
for codec in ("lz4", "zstd"):
    sink = pyarrow.BufferOutputStream()
    with pyarrow.ipc.new_stream(sink, batch.schema, options=pyarrow.ipc.IpcWriteOptions(compression=codec)) as ipc:
        ipc.write_batch(batch)
    _, message = pyarrow.ipc.MessageReader.open_stream(sink.getvalue())
    stream.send(arrow_request(message.serialize().to_pybytes())).result()
stream.close()
assert writes.finalize_write_stream(name=pending).row_count == 100_000
right = "SELECT COUNTIF(s = CONCAT('row ', n)) AS n FROM python_writes.compressed"
assert rows_of(right) == [{"n": 0}]
commit = writes.batch_commit_write_streams(types.BatchCommitWriteStreamsRequest(parent=path, write_streams=[pending]))
assert not commit.stream_errors
assert rows_of(right) == [{"n": 100_000}]

# Protocol buffers, through a committed stream. The file is what protoc makes of a proto3 message.
file = """
    name: "sale.proto" syntax: "proto3" dependency: "google/protobuf/timestamp.proto"
    message_type {
      name: "Sale"
      field { name: "id" number: 1 type: TYPE_INT64 proto3_optional: true oneof_index: 0 }
      field { name: "day" number: 2 type: TYPE_STRING }
      field { name: "sold" number: 3 type: TYPE_MESSAGE type_name: ".google.protobuf.Timestamp" }
      field { name: "lines" number: 4 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Sale.Line" }
      nested_type { name: "Line" field { name: "sizes" number: 1 label: LABEL_REPEATED type: TYPE_INT32 } }
      oneof_decl { name: "_id" }
    }"""
descriptor_pool.Default().Add(text_format.Parse(file, descriptor_pb2.FileDescriptorProto()))
Sale = message_factory.GetMessageClass(descriptor_pool.Default().FindMessageTypeByName("Sale"))
descriptor = descriptor_pb2.DescriptorProto()
Sale.DESCRIPTOR.CopyToProto(descriptor)

path = table("sales", "id INT64, day DATE, sold TIMESTAMP, lines ARRAY<STRUCT<sizes ARRAY<INT64>>>")
template = types.AppendRowsRequest(
    write_stream=writes.create_write_stream(parent=path, write_stream=types.WriteStream(type_="COMMITTED")).name
)
template.proto_rows.writer_schema = types.ProtoSchema(proto_descriptor=descriptor)
stream = writer.AppendRowsStream(writes, template)


def send(offset: int, *sales):
    request = types.AppendRowsRequest(offset=offset)
    request.proto_rows.rows = types.ProtoRows(serialized_rows=[sale.SerializeToString() for sale in sales])
    return stream.send(request)


full = Sale(id=0, day="2024-02-29", sold=timestamp_pb2.Timestamp(seconds=60), lines=[{"sizes": [1, -2]}, {}])
first, again, bad, last = send(0, full), send(0, full), send(1, full, Sale(day="soon")), send(1, Sale())
assert (first.result().append_result.offset, last.result().append_result.offset) == (0, 1)
assert isinstance(again.exception(), AlreadyExists)
assert isinstance(bad.exception(), InvalidArgument)
assert [error.index for error in bad.exception().response.row_errors] == [1]
stream.close()
assert rows_of("SELECT * FROM python_writes.sales ORDER BY id") == [
    {"id": None, "day": None, "sold": None, "lines": []},
    {
        "id": 0,
        "day": date(2024, 2, 29),
        "sold": datetime(1970, 1, 1, tzinfo=timezone.utc) + timedelta(minutes=1),
        "lines": [{"sizes": [1, -2]}, {"sizes": []}],
    },
]

client.delete_dataset("python_writes", delete_contents=True)
print("The Python client's Storage writes passed")
