package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestServer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The replies that dbt-bigquery and SQLMesh depend on, asked for in the order and the forms that they use. */
class ModelToolsTest {
    private static final String DATASET = PROJECT + "/datasets/models";
    private static final String TABLES = DATASET + "/tables/";
    /** The second day has a new amount for order 3 and has lost order 2, and a fourth day is new. */
    private static final String NEW_ROWS = """
            (SELECT * FROM UNNEST([STRUCT(3 AS id, 33 AS amount, TIMESTAMP '2024-01-02' AS ts), (5, 50, '2024-01-04')]))""";

    private final TestServer server = TestServer.shared();

    @BeforeEach
    void createOrders() {
        server.query("""
                DROP SCHEMA IF EXISTS models CASCADE;
                CREATE SCHEMA models;
                CREATE TABLE models.orders AS SELECT * FROM UNNEST([STRUCT(1 AS id, 10 AS amount, TIMESTAMP '2024-01-01' AS ts),
                  (2, 20, '2024-01-02'), (3, 30, '2024-01-02')])""").ok();
    }

    @Test
    void aTableModelsJobLeadsToItsRowCountAndToTheLayoutThatDecidesWhetherItCanBeReplaced() {
        JsonNode job = run("""
                /* {"app": "a tool"} */ create or replace table `my-project`.`models`.`t`
                partition by timestamp_trunc(ts, month) cluster by id
                OPTIONS(description=\"""Two\\nlines\""", labels=[('team', 'x')], require_partition_filter=True,
                  expiration_timestamp=TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 12 hour))
                as (select * from models.orders -- a comment
                );""");
        assertThat(values(job, "/statistics/query/statementType", "/statistics/query/totalBytesProcessed"))
                .isEqualTo("CREATE_TABLE_AS_SELECT 72");
        JsonNode table = destination(job);
        assertThat(values(
                        table, "/numRows", "/timePartitioning/type", "/timePartitioning/field", "/clustering/fields/0"))
                .isEqualTo("3 MONTH ts id");
        assertThat(values(table, "/description", "/labels/team", "/requirePartitionFilter"))
                .isEqualTo("Two\nlines x true");
        assertThat(table.has("expirationTime")).isTrue();
    }

    @Test
    void aQueryOfNoRowsGivesAModelsColumns() {
        create("PARTITION BY DATE(ts) OPTIONS (require_partition_filter = TRUE)");
        JsonNode result = destination(run("""
                select * from (select id, [struct(ts as seen)] as visits from models.t where ts > '2024-01-01') as q
                where false and current_timestamp() = current_timestamp() limit 0"""));
        assertThat(values(result, "/numRows", "/schema/fields/1/mode", "/schema/fields/1/fields/0/type"))
                .isEqualTo("0 REPEATED TIMESTAMP");
    }

    @Test
    void whatIsMissingIsSaidInTheWordsThatTheyLookFor() {
        assertThat(server.call("GET", TABLES + "none", null).status()).isEqualTo(404);
        assertThat(server.call("GET", DATASET + "/routines/none", null).status())
                .isEqualTo(404);
        assertThat(server.call("GET", PROJECT + "/datasets/no_models/tables?maxResults=1", null)
                        .status())
                .isEqualTo(404);
        assertThat(server.query("SELECT * FROM `my-project`.`no_models`.`INFORMATION_SCHEMA.TABLES`")
                        .body())
                .contains("Not found");
        assertThat(server.query("CREATE SCHEMA models").body()).contains("Already Exists:");
    }

    @Test
    void aMergeByKeyMeetsARequiredFilterWithOneThatIsAlwaysTrue() {
        create("PARTITION BY DATE(ts) OPTIONS (require_partition_filter = TRUE)");
        JsonNode job = run("""
                merge into models.t as old using %s as fresh on (old.ts is null or old.ts is not null) and fresh.id = old.id
                when matched then update set `amount` = fresh.`amount`
                when not matched then insert (`id`, `amount`, `ts`) values (`id`, `amount`, `ts`)""".formatted(NEW_ROWS));
        assertThat(values(job, "/statistics/query/statementType", "/statistics/query/numDmlAffectedRows"))
                .isEqualTo("MERGE 2");
        assertThat(amounts("ts")).containsExactly("10", "20", "33", "50");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ts             | DAY   | 10 33 50
            ts             | MONTH | 33 50
            _PARTITIONTIME | DAY   | 10 33 50
            _PARTITIONTIME | HOUR  | 10 33 50
            """)
    void aMergeOnFalseReplacesThePartitionsThatAVariableLists(String column, String unit, String expected) {
        run("""
                create table models.t (id int64, amount int64 %3$s) partition by timestamp_trunc(%1$s, %2$s)
                OPTIONS (require_partition_filter = True);
                insert into models.t (id, amount, %1$s) select * from models.orders;
                """.formatted(column, unit, column.equals("ts") ? ", ts timestamp" : ""));
        JsonNode job = run("""
                declare replaced array<timestamp>;
                set (replaced) = (select as struct array_agg(distinct timestamp_trunc(ts, %2$s) IGNORE NULLS) from %3$s);
                merge into models.t as old using (select id, amount, ts as %1$s from %3$s) as fresh on FALSE
                when not matched by source and timestamp_trunc(old.%1$s, %2$s) in unnest(replaced) then delete
                when not matched then insert (id, amount, `%1$s`) values (id, amount, `%1$s`);
                """.formatted(column, unit, NEW_ROWS));
        assertThat(values(job, "/statistics/query/statementType")).isEqualTo("SCRIPT");
        assertThat(amounts(column)).containsExactly(expected.split(" "));
    }

    @Test
    void copiesOfPartitionsReplaceThemAndAnEmptyOneClearsItsOwn() {
        create("PARTITION BY DATE(ts) CLUSTER BY id");
        run("CREATE TABLE models.fresh PARTITION BY DATE(ts) CLUSTER BY id AS " + NEW_ROWS);
        for (String day : List.of("20240101", "20240102", "20240104")) {
            finish("""
                    {'copy': {'writeDisposition': 'WRITE_TRUNCATE',
                      'sourceTables': [{'projectId': 'my-project', 'datasetId': 'models', 'tableId': 'fresh$%1$s'}],
                      'destinationTable': {'projectId': 'my-project', 'datasetId': 'models', 'tableId': 't$%1$s'}}}""".formatted(day).replace('\'', '"'));
        }
        assertThat(amounts("ts")).containsExactly("33", "50");
    }

    @Test
    void aSessionKeepsItsLabelAndThePartitionsToReplace() {
        ObjectNode opening = query("SET @@query_label = \"plan:p1\";SELECT 1;");
        opening.withObjectProperty("query").put("createSession", true);
        // The id is read from the reply to the insertion, before the job has ended.
        JsonNode opened = insert(opening.toString());
        String session = values(opened, "/statistics/sessionInfo/sessionId");
        await(opened);

        create("PARTITION BY DATE(ts)");
        runIn(session, """
                DECLARE days ARRAY<DATE> DEFAULT (SELECT ARRAY_AGG(PARSE_DATE('%Y%m%d', partition_id))
                  FROM `my-project`.`models`.INFORMATION_SCHEMA.PARTITIONS
                  WHERE table_name = 't' AND NOT partition_id IS NULL AND partition_id > '20240101');""");
        JsonNode job = runIn(session, "DELETE models.t WHERE DATE(ts) IN UNNEST(days)");
        assertThat(values(job, "/statistics/query/numDmlAffectedRows", "/configuration/labels/plan"))
                .isEqualTo("2 p1");
    }

    @Test
    void aCloneTakesNewClusteringAndThenItsNewColumns() {
        run("CREATE TABLE models.first AS SELECT id, amount, STRUCT(ts) AS s FROM models.orders");
        run("CREATE TABLE IF NOT EXISTS models.t CLONE models.first");
        patch(TABLES + "t", "{'clustering': {'fields': ['amount']}}");
        run("UPDATE models.t SET amount = amount WHERE TRUE");
        patch(TABLES + "t", """
                {'schema': {'fields': [{'name': 'id', 'type': 'INTEGER'}, {'name': 'amount', 'type': 'INTEGER'},
                  {'name': 's', 'type': 'RECORD', 'fields': [{'name': 'ts', 'type': 'TIMESTAMP'}, {'name': 'note', 'type': 'STRING'}]}]}}""");
        run("ALTER TABLE models.t ALTER COLUMN amount SET DATA TYPE NUMERIC");
        run("ALTER TABLE models.t DROP COLUMN id");
        assertThat(rows("""
                SELECT table_type, column_name, data_type, clustering_ordinal_position FROM models.INFORMATION_SCHEMA.TABLES
                JOIN models.INFORMATION_SCHEMA.COLUMNS USING (table_catalog, table_schema, table_name)
                WHERE table_name = 't' ORDER BY ordinal_position"""))
                .containsExactly("CLONE amount NUMERIC 1", "CLONE s STRUCT<ts TIMESTAMP, note STRING> NULL");
        assertThat(amounts("s.ts")).containsExactly("10", "20", "30");
    }

    @Test
    void aContractsNestedColumnsTakeDescriptionsThatTheCatalogShows() {
        run("""
                create or replace table models.t (id int64 not null primary key not enforced, s struct<n int64 not null>)
                OPTIONS(description=\"""A "model" \""") as (select id, struct(amount as n) as s from models.orders)""");
        patch(TABLES + "t", """
                {'schema': {'fields': [{'name': 'id', 'type': 'INTEGER', 'mode': 'REQUIRED', 'policyTags': {'names': []}, 'fields': []},
                  {'name': 's', 'type': 'RECORD', 'description': '', 'fields': [{'name': 'n', 'type': 'INTEGER',
                    'mode': 'REQUIRED', 'description': 'Inner', 'policyTags': {'names': []}, 'fields': []}]}]}}""");
        assertThat(rows("""
                SELECT t.type, t.row_count, t.size_bytes, JSON_VALUE(o.option_value), v.table_name, p.description
                FROM `my-project`.`models`.__TABLES__ t
                LEFT JOIN `my-project`.`models`.INFORMATION_SCHEMA.MATERIALIZED_VIEWS v ON v.table_name = t.table_id
                JOIN models.INFORMATION_SCHEMA.TABLE_OPTIONS o ON o.table_name = t.table_id AND o.option_name = 'description'
                JOIN models.INFORMATION_SCHEMA.COLUMN_FIELD_PATHS p ON p.table_name = t.table_id AND p.field_path = 's.n'""")).containsExactly("1 3 48 A \"model\"  NULL Inner");
    }

    @Test
    void grantsAreReadInTheDatasetsRegion() {
        run("create view models.v as select 1 as n");
        run("grant `roles/bigquery.dataViewer` on view models.v to \"user:a@example.com\", \"group:g@example.com\"");
        run("revoke `roles/bigquery.dataViewer` on view models.v from \"user:a@example.com\"");
        assertThat(rows("""
                select privilege_type, grantee from `my-project`.`region-%s`.INFORMATION_SCHEMA.OBJECT_PRIVILEGES
                where object_schema = "models" and object_name = "v" and split(grantee, ':')[offset(1)] != session_user()""".formatted(values(get(DATASET), "/location"))))
                .containsExactly("roles/bigquery.dataViewer group:g@example.com");
    }

    @Test
    void eachSourceOfFreshnessHasTheLastWrite() {
        JsonNode job = run("INSERT models.orders (id) VALUES (4)");
        long start = job.at("/statistics/startTime").asLong();
        long end = job.at("/statistics/endTime").asLong();
        assertThat(get(TABLES + "orders").get("lastModifiedTime").asLong()).isBetween(start, end);
        assertThat(rows("""
                SELECT last_modified_time FROM `models.__TABLES__` UNION ALL
                SELECT UNIX_MILLIS(storage_last_modified_time) FROM `my-project`.`region-US`.INFORMATION_SCHEMA.TABLE_STORAGE
                WHERE table_schema = 'models' AND NOT deleted"""))
                .hasSize(2)
                .allSatisfy(time -> assertThat(Long.parseLong(time)).isBetween(start, end));
    }

    private void create(String layout) {
        run("CREATE TABLE models.t " + layout + " AS SELECT * FROM models.orders");
    }

    private List<String> amounts(String time) {
        return rows("SELECT amount FROM models.t WHERE " + time + " > '2000-01-01' ORDER BY 1");
    }

    private List<String> rows(String sql) {
        return ApiTest.rows(server.query(sql).ok());
    }

    private JsonNode run(String sql) {
        return finish(query(sql).toString());
    }

    private JsonNode runIn(String session, String sql) {
        ObjectNode configuration = query(sql);
        configuration
                .withObjectProperty("query")
                .putArray("connectionProperties")
                .addObject()
                .put("key", "session_id")
                .put("value", session);
        return finish(configuration.toString());
    }

    private static ObjectNode query(String sql) {
        ObjectNode configuration = Wire.object().put("dryRun", false).put("jobTimeoutMs", "300000");
        configuration
                .putObject("query")
                .put("query", sql)
                .put("useLegacySql", false)
                .put("priority", "BATCH");
        return configuration;
    }

    private JsonNode finish(String configuration) {
        return await(insert(configuration));
    }

    private JsonNode insert(String configuration) {
        return server.call("POST", PROJECT + "/jobs", "{\"configuration\": " + configuration + "}")
                .ok();
    }

    private JsonNode await(JsonNode inserted) {
        JsonNode job = inserted;
        while (!values(job, "/status/state").equals("DONE")) {
            job = get(PROJECT + "/jobs/" + values(job, "/jobReference/jobId"));
        }
        assertThat(job.at("/status/errorResult/message").asString("")).isEmpty();
        return job;
    }

    private JsonNode destination(JsonNode job) {
        JsonNode table = job.at("/configuration/query/destinationTable");
        return get(PROJECT + "/datasets/" + values(table, "/datasetId") + "/tables/" + values(table, "/tableId"));
    }

    private JsonNode get(String path) {
        return server.call("GET", path, null).ok();
    }

    private void patch(String path, String json) {
        server.call("PATCH", path, json.replace('\'', '"')).ok();
    }

    private static String values(JsonNode resource, String... pointers) {
        return Stream.of(pointers)
                .map(pointer -> resource.requiredAt(pointer).asString())
                .collect(Collectors.joining(" "));
    }
}
