package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.DataDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Files described on the wire: a job's temporary tables, and folders whose keys have stated types. */
class ExternalDefinitionsTest extends ApiTest {
    private static final String DETECTED = "{'sourceUris': ['gs://defined/a.csv'], 'autodetect': true}";
    private static final String SCHEMA = "'schema': {'fields': [{'name': 'n', 'type': 'INT64'}]}";

    @BeforeEach
    void writeFiles() throws IOException {
        put("a.csv", "n\n1\n2\n");
        put("b.csv", "10\n");
        put("hive/zip=01234/day=2024-01-02/a.csv", "1\n");
        put("hive/zip=98765/day=2024-01-03/a.csv", "2\n");
        sql("CREATE TABLE wire.t AS SELECT 100 AS n");
    }

    @Test
    void aDefinitionHidesATableForOneJobAndIsNeverCached() throws IOException {
        String sum = "SELECT SUM(n) FROM t";
        assertThat(answer(sum, "")).containsExactly("100");
        assertThat(answer(sum, "'t': " + DETECTED)).containsExactly("3");
        assertThat(answer(sum, "'t': {'sourceUris': ['gs://defined/b.csv'], " + SCHEMA + "}"))
                .containsExactly("10");
        put("a.csv", "n\n5\n");
        assertThat(answer(sum, "'t': " + DETECTED)).containsExactly("5");
        assertThat(answer(sum, "")).containsExactly("100");
    }

    @Test
    void aScriptReadsItButAViewDoesNot() {
        sql("CREATE VIEW wire.v AS SELECT n FROM wire.t");
        assertThat(answer("INSERT wire.t SELECT n FROM t; SELECT SUM(n) FROM v", "'t': " + DETECTED))
                .containsExactly("103");
        assertThat(job(query("CREATE VIEW w AS SELECT n FROM e", "'e': " + DETECTED)))
                .contains("Not found: Table my-project:wire.e");
        assertThat(job(query("DELETE t WHERE TRUE", "'t': " + DETECTED))).contains("can only be queried");
    }

    @Test
    void aDryRunGivesItsColumns() {
        String configuration = query("SELECT * FROM e", "'e': " + DETECTED).replaceFirst("\\{", "{'dryRun': true, ");
        JsonNode job = call("POST", PROJECT + "/jobs", "{'configuration': " + configuration + "}")
                .ok();
        assertThat(job.at("/statistics/query/schema/fields/0/name").asString()).isEqualTo("n");
    }

    @Test
    void aBadDefinitionIsRefusedByName() {
        String sheet = query("SELECT 1", "'e': {'googleSheetsOptions': {'range': 'A1'}}");
        assertThat(call("POST", PROJECT + "/jobs", "{'configuration': " + sheet + "}")
                        .body())
                .contains("googleSheetsOptions");
        assertThat(job(query("SELECT * FROM e", "'e': {'sourceUris': ['gs://defined/none.csv']}")))
                .contains("gs://defined/none.csv");
    }

    @Test
    void customKeysHaveTheirStatedTypes() {
        String files = hive("hive", "/{zip:STRING}/{day:DATE}");
        List<String> expected = List.of("1 01234 2024-01-02", "2 98765 2024-01-03");
        assertThat(answer("SELECT * FROM e ORDER BY n", "'e': {" + files + "}")).isEqualTo(expected);
        assertThat(job("{'load': {" + files + ", 'destinationTable': " + table("loaded") + "}}"))
                .isEmpty();
        assertThat(sql("SELECT * FROM wire.loaded ORDER BY n")).isEqualTo(expected);
    }

    @Test
    void aTableWithCustomKeysMayComeBeforeItsFiles() throws IOException {
        JsonNode table = call(
                        "POST",
                        TABLES,
                        "{'tableReference': {'tableId': 'e'}, 'externalDataConfiguration': {"
                                + hive("later", "/{year:INTEGER}") + "}}")
                .ok();
        assertThat(table.at("/externalDataConfiguration/hivePartitioningOptions/fields"))
                .hasToString("[\"year\"]");
        put("later/year=2024/a.csv", "7\n");
        call("PATCH", TABLES + "/e", "{'description': 'kept'}").ok();
        assertThat(sql("SELECT n + year FROM wire.e")).containsExactly("2031");
    }

    @Test
    void customKeysMustBeThoseOfTheFolders() {
        assertThat(job(query("SELECT * FROM e", "'e': {" + hive("hive", "/{day:DATE}/{zip:STRING}") + "}")))
                .contains("has the partition keys [zip, day], but the source URI prefix states [day, zip]");
        assertThat(job(query("SELECT * FROM e", "'e': {" + hive("hive", "/{zip:DATE}/{day:DATE}") + "}")))
                .contains("column zip: Could not parse");
        String untyped = query("SELECT * FROM e", "'e': {" + hive("hive", "") + "}");
        assertThat(call("POST", PROJECT + "/jobs", "{'configuration': " + untyped + "}")
                        .body())
                .contains("must end with each key and its type");
    }

    private static String hive(String folder, String keys) {
        return "'sourceUris': ['gs://defined/" + folder + "/*'], " + SCHEMA
                + ", 'hivePartitioningOptions': {'mode': 'CUSTOM', 'sourceUriPrefix': 'gs://defined/" + folder + keys
                + "'}";
    }

    private static String query(String sql, String definitions) {
        return "{'query': {'query': '" + sql + "', 'defaultDataset': {'datasetId': 'wire'}, 'tableDefinitions': {"
                + definitions + "}}}";
    }

    private List<String> answer(String sql, String definitions) {
        JsonNode job = call("POST", PROJECT + "/jobs", "{'configuration': " + query(sql, definitions) + "}")
                .ok();
        return rows(get(PROJECT + "/queries/" + job.at("/jobReference/jobId").asString() + "?timeoutMs=100000"));
    }

    private void put(String name, String text) throws IOException {
        Path file = server.get(DataDirectory.class).buckets().resolve("defined").resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
