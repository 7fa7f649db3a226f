package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.catalog.Catalog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tables' past on the wire: {@code table@millis}, {@code datasets.undelete} and the sizes of a history. */
class TimeDecoratorsTest extends ApiTest {
    private long made;
    private long grown;

    @BeforeEach
    void changeATable() {
        sql("CREATE TABLE wire.t AS SELECT 1 AS n");
        made = modified("t");
        sql("INSERT wire.t VALUES (2)");
        grown = modified("t");
        sql("UPDATE wire.t SET n = n * 10 WHERE TRUE");
    }

    private long modified(String table) {
        return get(TABLES + "/" + table).path("lastModifiedTime").asLong();
    }

    private String copy(String from, String to, String more) {
        return job("{'copy': {'sourceTable': " + table(from) + ", 'destinationTable': " + table(to) + more + "}}");
    }

    private List<String> listed(String table) {
        return rows(get(TABLES + "/" + table + "/data"));
    }

    @Test
    void aVersionIsFoundByItsOwnMillisecondByAnOffsetAndAsTheOldest() {
        assertThat(listed("t@" + made)).containsExactly("1");
        assertThat(listed("t@" + grown)).containsExactlyInAnyOrder("1", "2");
        assertThat(listed("t@0")).containsExactly("1");
        server.clock().advance(Duration.ofHours(1));
        sql("TRUNCATE TABLE wire.t");
        assertThat(listed("t@-1800000")).containsExactlyInAnyOrder("10", "20");
        JsonNode old = get(TABLES + "/t@" + made);
        assertThat(old.path("type").asString() + old.path("numRows").asString()).isEqualTo("TABLE1");
    }

    @Test
    void aVersionIsListedInPages() {
        sql("DROP TABLE wire.t");
        String path = TABLES + "/t@" + grown + "/data?maxResults=1";
        JsonNode first = get(path);
        JsonNode second = get(path + "&pageToken=" + first.path("pageToken").asString());
        assertThat(List.of(rows(first), rows(second))).containsExactlyInAnyOrder(List.of("1"), List.of("2"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE OR REPLACE TABLE wire.t AS SELECT 'x' AS s",
                "DROP TABLE wire.t",
                "ALTER TABLE wire.t SET OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 1 MICROSECOND))",
                "DROP TABLE wire.t; CREATE TABLE wire.t (s STRING)",
                "DROP SCHEMA wire CASCADE; CREATE SCHEMA wire"
            })
    void aVersionIsCopiedWhateverBecameOfItsTable(String fate) {
        sql(fate);
        assertThat(copy("t@" + grown, "t", ", 'writeDisposition': 'WRITE_TRUNCATE'"))
                .isEmpty();
        assertThat(listed("t")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aTableIsPutBackOverFilesThatItStillHas() {
        sql("CREATE TABLE wire.u AS SELECT 1 AS n");
        long before = modified("u");
        sql("INSERT wire.u VALUES (2)");
        assertThat(copy("u@" + before, "u", ", 'writeDisposition': 'WRITE_TRUNCATE'"))
                .isEmpty();
        assertThat(copy("u@" + before, "u", ", 'writeDisposition': 'WRITE_APPEND'"))
                .isEmpty();
        assertThat(listed("u")).containsExactly("1", "1");
    }

    @ParameterizedTest
    @CsvSource({"CLONE, /cloneDefinition/cloneTime", "SNAPSHOT, /snapshotDefinition/snapshotTime"})
    void aCloneOrASnapshotRecordsTheMoment(String type, String field) {
        sql("DROP TABLE wire.t");
        assertThat(copy("t@" + made, "kept", ", 'operationType': '" + type + "'"))
                .isEmpty();
        assertThat(Instant.parse(get(TABLES + "/kept").at(field).asString()).toEpochMilli())
                .isEqualTo(made);
        assertThat(copy("kept@0", "back", ", 'operationType': 'RESTORE'")).isEmpty();
        assertThat(listed("back")).containsExactly("1");
    }

    @Test
    void aVersionIsExtracted() {
        sql("DROP TABLE wire.t");
        assertThat(job("{'extract': {'sourceTable': " + table("t@" + made)
                        + ", 'destinationUris': ['gs://my-project/past.csv']}}"))
                .isEmpty();
        assertThat(sql("LOAD DATA INTO wire.back FROM FILES (format = 'CSV', uris = ['gs://my-project/past.csv']);"
                        + " SELECT * FROM wire.back"))
                .containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"COPY", "CLONE"})
    void aCopyKeepsPartitionsThatHaveExpiredSince(String type) {
        sql(
                "CREATE TABLE wire.days PARTITION BY day OPTIONS (partition_expiration_days = 1) AS SELECT CURRENT_DATE() AS day");
        long before = modified("days");
        server.clock().advance(Duration.ofDays(3));
        assertThat(copy("days@" + before, "back", ", 'operationType': '" + type + "'"))
                .isEmpty();
        assertThat(listed("days")).isEmpty();
        assertThat(listed("back")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "t@1000, Invalid time travel timestamp 1000 for table my-project.wire.t@1000. Cannot read before",
        "t@-999999999999999999, Cannot read before",
        "t@999999999999999999, Cannot read in the future",
        "t@-2000--1000, The range decorator",
        "t@1000-, The range decorator",
        "t$20240101@1000, A partition decorator cannot be combined",
        "t@noon, After the @ come milliseconds",
        "missing@0, Not found: Table my-project:wire.missing"
    })
    void aBadSourceIsRefused(String source, String error) {
        assertThat(copy(source, "other", "")).contains(error);
    }

    @Test
    void thePastIsNoDestination() {
        String job = "{'copy': {'sourceTable': " + table("t") + ", 'destinationTable': " + table("t@0") + "}}";
        assertThat(call("POST", PROJECT + "/jobs", "{'configuration': " + job + "}")
                        .body())
                .contains("A destination cannot have a time decorator");
    }

    @Test
    void aDeletedTableHasNoLaterVersion() {
        sql("DROP TABLE wire.t");
        server.clock().advance(Duration.ofSeconds(1));
        assertThat(copy("t@-1", "other", "")).contains("The table was deleted at that time");
    }

    @Test
    void aDatasetIsUndeletedByTheTimeOfItsDeletion() {
        assertThat(call("POST", DATASET + ":undelete", "{}").status()).isEqualTo(409);
        sql("DROP SCHEMA wire CASCADE");
        String time = sql("SELECT FORMAT_TIMESTAMP('%FT%H:%M:%E6SZ', MAX(table_deletion_time))"
                        + " FROM `region-us`.INFORMATION_SCHEMA.TABLE_STORAGE WHERE table_schema = 'wire'")
                .get(0);
        sql("CREATE SCHEMA wire; DROP SCHEMA wire");
        assertThat(call("POST", DATASET + ":undelete", "{'deletionTime': '2020-01-01T00:00:00Z'}")
                        .status())
                .isEqualTo(404);
        assertThat(call("POST", DATASET + ":undelete", "{'deletionTime': '" + time + "'}")
                        .ok()
                        .path("id")
                        .asString())
                .isEqualTo("my-project:wire");
        assertThat(listed("t")).containsExactlyInAnyOrder("10", "20");
    }

    @Test
    void aHistorysSizeFollowsItsChanges() {
        sql("CREATE TABLE wire.u AS SELECT 1 AS n");
        long kept = 0;
        for (int i = 0; i < 3; i++) {
            JsonNode table = get(TABLES + "/u");
            assertThat(table.path("numTimeTravelPhysicalBytes").asLong()).isEqualTo(kept);
            kept += table.path("numCurrentPhysicalBytes").asLong();
            assertThat(table.path("numTotalPhysicalBytes").asLong()).isEqualTo(kept);
            sql("CREATE OR REPLACE TABLE wire.u AS SELECT 2 AS n");
        }
        server.clock().advance(Duration.ofDays(8));
        server.get(Catalog.class).trimHistory();
        assertThat(get(TABLES + "/u").path("numTimeTravelPhysicalBytes").asLong())
                .isZero();
    }
}
