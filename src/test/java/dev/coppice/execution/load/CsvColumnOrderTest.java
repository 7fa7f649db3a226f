package dev.coppice.execution.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** CSV files of one table whose columns are not all in one order. */
class CsvColumnOrderTest extends TransferFixture {
    private static final String DETECTED = "CREATE EXTERNAL TABLE t OPTIONS (uris = 'gs://b/*.csv')";
    private static final String GIVEN =
            "CREATE OR REPLACE EXTERNAL TABLE t (a INT64, b INT64) OPTIONS (uris = 'gs://b/*.csv', skip_leading_rows = 1";

    @ParameterizedTest
    @ValueSource(strings = {DETECTED, GIVEN + ", source_column_match = 'NAME')"})
    void aLaterFileIsMatchedByName(String create) {
        put("1.csv", "a,b\n1,2\n");
        warehouse.run(create);
        assertLaterFilesAreMatchedByName();
    }

    @Test
    void aTableThatTheFirstVersionDetectedKeepsItsColumnsAndRows() {
        put("1.csv", "a,b\n1,2\n");
        warehouse.run(DETECTED);
        FileSource stored = new FileSource(
                List.of("gs://b/*.csv"),
                Map.of("format", "CSV", "field_delimiter", ",", "skip_leading_rows", "1", "skip_empty_rows", "true"));
        warehouse
                .get(Catalog.class)
                .commit(draft ->
                        draft.replaceTable(warehouse.table("t").withDefinition(new Definition.External(stored))));
        assertLaterFilesAreMatchedByName();
        put("0.csv", "a,b\n,\n");
        assertThat(rows()).containsExactlyInAnyOrder("NULL, NULL", "1, 2", "5, 6");
    }

    @Test
    void skippingEmptyRowsDoesNotChangeHowColumnsAreMatched() {
        put("1.csv", "b,a\n1,2\n,\n");
        String options = "field_delimiter = ',', skip_empty_rows = true";
        loadInto("INTO u (a INT64, b INT64)", "1.csv", "skip_leading_rows = 1", options);
        assertThat(rows("SELECT * FROM u")).containsExactly("1, 2");
        warehouse.run(GIVEN + ", " + options + ")");
        assertThat(rows()).containsExactly("1, 2");
    }

    private void assertLaterFilesAreMatchedByName() {
        put("0.csv", "B,A\n4,3\n");
        put("2.csv", "b,a\n6,5\n");
        assertThat(rows()).containsExactlyInAnyOrder("1, 2", "3, 4", "5, 6");
        assertThat(rows("SELECT * FROM t WHERE _FILE_NAME = 'gs://b/2.csv'")).containsExactly("5, 6");

        for (String header : new String[] {"a,c", "b,c", "7,8", ""}) {
            put("0.csv", header + "\n3,4\n");
            assertThatThrownBy(() -> rows("SELECT * FROM t WHERE _FILE_NAME = 'gs://b/0.csv'"))
                    .hasMessageContaining("gs://b/0.csv, line 1: The header '" + header + "'");
        }
    }

    @Test
    void namesThatDetectionMadeUpStillMatch() {
        put("1.csv", ",id,id,unit price\n1,2,3,4\n");
        warehouse.run(DETECTED);
        put("2.csv", ",unit price,id,id\n5,8,6,7\n");
        assertThat(rows()).containsExactlyInAnyOrder("1, 2, 3, 4", "5, 6, 7, 8");
    }

    @Test
    void aGivenSchemaGoesByPositionUnlessTheFilesDisagree() {
        put("1.csv", "b,a\n1,2\n");
        put("2.csv", "x,y\n3,4\n");
        warehouse.run(GIVEN + ")");
        assertThat(rows()).containsExactlyInAnyOrder("1, 2", "3, 4");

        put("2.csv", "a,b\n3,4\n");
        assertThatThrownBy(this::rows).hasMessageContainingAll("gs://b/1.csv", "gs://b/2.csv", "source_column_match");
        assertThatThrownBy(() -> rows("SELECT * FROM t WHERE _FILE_NAME = 'gs://b/1.csv'"))
                .hasMessageContaining("differs");
        warehouse.run(GIVEN + ", source_column_match = 'POSITION')");
        assertThat(rows()).containsExactlyInAnyOrder("1, 2", "3, 4");
    }

    @Test
    void aLoadMatchesEachFileByNameWhenAsked() {
        put("1.csv", "y,x\n2,1\n");
        put("2.csv", "x,y\n3,4\n");
        assertThatThrownBy(() -> loadInto("INTO t (a INT64, b INT64)", "*.csv", "skip_leading_rows = 1"))
                .hasMessageContaining("gs://b/2.csv, line 1: The header 'x,y' differs");
        loadInto("INTO t (x INT64, y INT64)", "*.csv", "source_column_match = 'NAME'");
        assertThat(rows()).containsExactlyInAnyOrder("1, 2", "3, 4");
        load("*.csv", "source_column_match = 'NAME'");
        assertThat(rows("SELECT x, y FROM t")).containsExactlyInAnyOrder("1, 2", "3, 4");
    }
}
