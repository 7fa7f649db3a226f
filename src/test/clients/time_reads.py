"""Times reads for the benchmark. Usage: time_reads.py URL GRPC_ADDRESS race FILE... | drain TABLE TIMES"""

import statistics
import sys
import time

import duckdb
import grpc
import pyarrow
from google.cloud import bigquery, bigquery_storage
from google.cloud.bigquery_storage_v1.services.big_query_read.transports import BigQueryReadGrpcTransport
from google.oauth2.credentials import Credentials

url, address, task, *arguments = sys.argv[1:]
client = bigquery.Client("my-project", Credentials("dummy"), client_options={"api_endpoint": url})
storage = bigquery_storage.BigQueryReadClient(transport=BigQueryReadGrpcTransport(channel=grpc.insecure_channel(address)))


def batches_of(table: str):
    """By the Storage client alone, as one stream."""
    asked = {"table": f"projects/my-project/datasets/bench/tables/{table}", "data_format": "ARROW"}
    session = storage.create_read_session(parent="projects/my-project", read_session=asked, max_stream_count=1)
    return (page.to_arrow() for page in storage.read_rows(session.streams[0].name).rows().pages)


def race(files: list[str]) -> None:
    """Prints each way's name, its first time and its median, in ms."""
    duck = duckdb.connect()
    table = client.get_table("bench.million")
    query = "SELECT * FROM bench.million"
    fresh = bigquery.QueryJobConfig(use_query_cache=False)
    ways = {
        "DuckDB, the table's own files": lambda: duck.read_parquet(files).df(),
        "A table, by the Storage client": lambda: pyarrow.Table.from_batches(batches_of("million")).to_pandas(),
        "A table, by list_rows": lambda: client.list_rows(table).to_dataframe(bqstorage_client=storage),
        "A query of it": lambda: client.query_and_wait(query, job_config=fresh).to_dataframe(storage),
    }
    times = {name: [] for name in ways}
    answers = set()
    for _ in range(12):
        for name, way in ways.items():
            start = time.perf_counter()
            frame = way()
            times[name].append((time.perf_counter() - start) * 1000)
            answers.add((frame.shape, int(frame.id.sum()), frame.note.count()))
            del frame
    assert len(answers) == 1, answers
    for name, each in times.items():
        print(name, each[0], statistics.median(each[3:]), sep="\t")


def drain(table: str, times: str) -> None:
    """Prints the number of rows and the seconds."""
    start = time.perf_counter()
    rows = sum(batch.num_rows for _ in range(int(times)) for batch in batches_of(table))
    print(rows, time.perf_counter() - start, sep="\t")


race(arguments) if task == "race" else drain(*arguments)
