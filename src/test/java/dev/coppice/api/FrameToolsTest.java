package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The replies that SQLAlchemy's dialect, Alembic and ibis depend on. */
class FrameToolsTest extends ApiTest {
    @Test
    void reflectionFindsKindsSizesAndComments() {
        sql("""
                CREATE TABLE wire.t (
                  `name` STRING(30) NOT NULL OPTIONS(description='who'), `price` NUMERIC(10, 2), `kids` ARRAY<STRUCT<n INT64>>);
                CREATE VIEW wire.v AS SELECT name FROM wire.t""");
        assertThat(each(get(TABLES).path("tables"), "type")).containsExactly("TABLE", "VIEW");
        assertThat(get(TABLES + "/v").at("/view/query").asString()).isEqualTo("SELECT name FROM wire.t");
        JsonNode fields = get(TABLES + "/t").at("/schema/fields");
        assertThat(each(fields, "type")).containsExactly("STRING", "NUMERIC", "RECORD");
        assertThat(each(fields, "mode")).containsExactly("REQUIRED", "NULLABLE", "REPEATED");
        assertThat(List.of("/0/maxLength", "/0/description", "/1/precision", "/1/scale", "/2/fields/0/type"))
                .map(path -> fields.at(path).asString())
                .containsExactly("30", "who", "10", "2", "INTEGER");
        assertThat(call("GET", TABLES + "/absent", "").status()).isEqualTo(404);
    }

    /** The ORM and Alembic's version table take any other count for a lost update. */
    @Test
    void dmlWithParametersCountsTheRowsThatItMatched() {
        sql("CREATE TABLE wire.t AS SELECT id, 'a' AS s FROM UNNEST([1, 2, 3]) AS id");
        JsonNode reply = call("POST", PROJECT + "/queries", """
                {'query': 'UPDATE `t` SET `s`=@`s` WHERE `t`.`id` IN UNNEST(@`id_1`)', 'timeoutMs': 100000,
                 'defaultDataset': {'datasetId': 'wire'}, 'parameterMode': 'NAMED', 'queryParameters': [
                  {'name': 's', 'parameterType': {'type': 'STRING'}, 'parameterValue': {'value': 'a'}},
                  {'name': 'id_1', 'parameterType': {'type': 'ARRAY', 'arrayType': {'type': 'INT64'}},
                   'parameterValue': {'arrayValues': [{'value': '1'}, {'value': '3'}]}}]}""").ok();
        assertThat(reply.path("numDmlAffectedRows").asString()).isEqualTo("2");
    }

    @Test
    void alembicsChangesShowInTheSchema() {
        sql("""
                CREATE TABLE wire.t (`id` INT64 NOT NULL, `x` INT64, `old` DATE);
                ALTER TABLE wire.t ADD COLUMN `seen` DATETIME OPTIONS(description='when');
                ALTER TABLE wire.t ALTER COLUMN `id` DROP NOT NULL;
                ALTER TABLE wire.t ALTER COLUMN `x` SET DATA TYPE NUMERIC;
                ALTER TABLE wire.t RENAME COLUMN `x` TO `y`;
                ALTER TABLE wire.t DROP COLUMN `old`;
                ALTER TABLE wire.t RENAME TO `u`""");
        JsonNode fields = get(TABLES + "/u").at("/schema/fields");
        assertThat(each(fields, "name")).containsExactly("id", "y", "seen");
        assertThat(each(fields, "type")).containsExactly("INTEGER", "NUMERIC", "DATETIME");
        assertThat(each(fields, "mode")).containsOnly("NULLABLE");
    }

    @Test
    void aWildcardHasTheColumnsOfItsNewestTable() {
        sql("CREATE TABLE wire.day_2 (old INT64)");
        server.clock().advance(Duration.ofSeconds(1));
        sql("CREATE TABLE wire.day_1 (a INT64, b DATE); CREATE TABLE wire.other (c INT64)");
        JsonNode wildcard = get(TABLES + "/day_*");
        assertThat(wildcard.at("/tableReference/tableId").asString()).isEqualTo("day_*");
        assertThat(each(wildcard.at("/schema/fields"), "name")).containsExactly("a", "b");
        assertThat(call("GET", TABLES + "/none_*", "").status()).isEqualTo(404);
    }

    private static List<String> each(JsonNode items, String field) {
        return items.valueStream().map(item -> item.path(field).asString()).toList();
    }
}
