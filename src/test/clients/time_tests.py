"""For the benchmark: prints the milliseconds of each of so many tests that create, fill, query and drop a table."""

import sys
import time

from google.cloud import bigquery
from google.oauth2.credentials import Credentials

client = bigquery.Client("test", Credentials("dummy"), client_options={"api_endpoint": sys.argv[1]})
client.create_dataset("shop", exists_ok=True)
schema = [bigquery.SchemaField("item", "STRING"), bigquery.SchemaField("total", "INT64")]

for test in range(int(sys.argv[2])):
    start = time.perf_counter()
    table = client.create_table(bigquery.Table(f"test.shop.orders{test}", schema))
    assert not client.insert_rows_json(table, [{"item": "tea", "total": total} for total in range(10)])
    rows = client.query(f"SELECT item, SUM(total) FROM shop.orders{test} GROUP BY item").result()
    assert [row.values() for row in rows] == [("tea", 45)]
    client.delete_table(table)
    print((time.perf_counter() - start) * 1000)
