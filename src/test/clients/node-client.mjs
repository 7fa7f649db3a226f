// BigQuery's Node client, against the server at COPPICE_URL.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { env } from "node:process";
import { BigQuery } from "@google-cloud/bigquery";
import { OAuth2Client } from "google-auth-library";

const authClient = new OAuth2Client();
authClient.setCredentials({ access_token: "dummy" });
const client = new BigQuery({ projectId: "my-project", apiEndpoint: env.COPPICE_URL, authClient });

const [dataset] = await client.createDataset("from_node");
const sales = dataset.table("sales");
await sales.load("sales.csv", {
  autodetect: true,
  timePartitioning: { type: "DAY", field: "day" },
  clustering: { fields: ["shop"] },
});
const [table] = await sales.getMetadata();
assert.deepEqual([table.numRows, table.timePartitioning.field, table.clustering.fields], ["4", "day", ["shop"]]);

const [estimate] = await client.createQueryJob({
  query: "SELECT SUM(amount) FROM from_node.sales WHERE day = '2024-01-02'",
  dryRun: true,
});
assert.equal(estimate.metadata.statistics.totalBytesProcessed, "16");

const [totals] = await client.query({
  query: "SELECT SUM(amount) AS total FROM from_node.sales WHERE day >= @since AND shop IN UNNEST(@shops)",
  params: { since: BigQuery.date("2024-01-02"), shops: ["north"] },
});
assert.deepEqual(totals, [{ total: 70 }]);

const [job] = await client.createQueryJob(readFileSync("every-type.sql", "utf8"));
const [rows] = await job.getQueryResults();
assert.equal(rows.length, 100_000);
assert.ok(rows.every((row, index) => row.n === index + 1));
const last = rows.at(-1);
assert.deepEqual([last.f, last.num.toFixed(), last.big.toExponential(), last.even], [25_000, "12500", "1e-38", true]);
assert.deepEqual([last.s, last.bytes, last.nothing], ["é100000", Buffer.from([0, 255]), null]);
assert.deepEqual([last.d.value, last.t.value], ["2024-02-29", "01:02:03.000004"]);
assert.equal(last.dt.value, "2024-02-29T01:02:03.500000");
assert.match(last.ts.value, /^2024-02-29T01:02:03.000004/);
assert.deepEqual([last.i, last.j, last.arr], ["0-0 3 0:0:0", '{"a":[1,null]}', [100_000, 100_001]]);
assert.equal(last.rec.x, 100_000);

await sales.insert([{ day: "2024-01-04", shop: "east", amount: 5 }]);
assert.equal((await sales.getRows())[0].length, 5);

// These options are the client's own, and it sends them along.
const own = { params: { n: null }, types: { n: "INT64" }, wrapIntegers: false, parseJSON: true, maxResults: 1 };
const unset = { reservation: "", jobPrefix: "", labels: null, dryRun: false };
const [typed] = await dataset.createQueryJob({ query: "SELECT @n AS n FROM sales", ...own, ...unset });
assert.equal((await typed.getQueryResultsStream({ maxApiCalls: 9 }).toArray()).length, 5);
assert.equal((await sales.createReadStream().toArray()).length, 5);
assert.equal((await client.createQueryStream({ query: "SELECT 1 FROM from_node.sales" }).toArray()).length, 5);
assert.equal((await dataset.getTables({ autoPaginate: false }))[0].length, 1);

await assert.rejects(client.query("SELECT nope"), { code: 400, message: "Unrecognized name: nope at [1:8]" });
await dataset.delete({ force: true });
await assert.rejects(dataset.getMetadata(), { code: 404 });
