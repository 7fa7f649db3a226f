// Runs the Dataform project in dataform/ twice, as docs/clients.md says, and checks the rows that it leaves.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { BigQuery } from "@google-cloud/bigquery";

const project = process.argv[2];
cpSync("dataform", project, { recursive: true });
// Dataform loads its core only from inside the project.
cpSync("node_modules/@dataform/core", join(project, "node_modules/@dataform/core"), { recursive: true });
writeFileSync(join(project, "package.json"), "{}");
writeFileSync(join(project, ".df-credentials.json"), JSON.stringify({ projectId: "my-project", location: "US" }));
process.env.BIGQUERY_EMULATOR_HOST = process.env.COPPICE_URL;

const client = new BigQuery({ projectId: "my-project" });
const [dataset] = await client.createDataset("from_dataform");

/** @param {string} sql */
async function lines(sql) {
  const [rows] = await dataset.query(sql);
  return rows.map((row) => Object.values(row).join(" "));
}

/** @param {number} status */
function run(status) {
  const result = spawnSync("node_modules/.bin/dataform", ["run", project], { encoding: "utf8" });
  const output = stripVTControlCharacters(result.stdout + result.stderr);
  assert.equal(result.status, status, output);
  return output;
}

await lines(`CREATE TABLE orders (id INT64, day DATE, fruit STRING, price NUMERIC);
  INSERT orders VALUES (1, '2024-01-01', 'pear', 1.5), (2, '2024-01-02', 'fig', 2)`);
run(0);
assert.deepEqual(await lines("SELECT id, cents FROM merged"), ["1 150"]);

await lines(`UPDATE orders SET price = 1.75 WHERE id = 1;
  INSERT orders VALUES (3, '2024-01-03', 'pear', 3), (4, '2024-01-03', 'plum', 0)`);
const failures = run(1).match(/Assertion failed: +from_dataform\S+/g);
assert.match(String(failures), /^[^,]+_totals_assertions_rowConditions$/, "only the free plum fails");
assert.deepEqual(await lines("SELECT id, cents FROM appended ORDER BY id"), ["1 150", "2 200", "3 300", "4 0"]);
assert.deepEqual(await lines("SELECT id, cents FROM merged ORDER BY id"), ["1 175", "3 300", "4 0"]);
assert.deepEqual(await lines("SELECT fruit, sold.* FROM totals ORDER BY 1"), ["fig 1 200", "pear 2 475", "plum 1 0"]);

const [totals] = await dataset.table("totals").getMetadata();
assert.equal(totals.schema.fields[1].fields[1].description, "Their sum");
assert.deepEqual([totals.labels, totals.clustering.fields], [{ team: "shop" }, ["fruit"]]);
const [priced] = await dataset.table("priced").getMetadata();
assert.deepEqual([priced.description, priced.schema.fields[3].description], ["Orders in cents", "The price"]);
console.log("Dataform passed");
