package dev.coppice.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.execution.query.ScratchTable;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Schema;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ScalarType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class StoredSizesTest {
    private static final Schema SCHEMA = Schema.of(List.of(Column.of(1, "s", ScalarType.STRING)));
    private static final Column TEXT = SCHEMA.columns().get(0);
    private static final int FILE_BYTES = 4 << 20;

    @Test
    void aFileThatDoesNotTellMayBeOneValueWhereRowsRepeat() {
        assertThat(largest(null, true)).isEqualTo(FILE_BYTES);
        assertThat(largest(null, false)).isEqualTo(DataFile.SMALL_VALUE_BYTES);
    }

    @Test
    void aFileThatTellsIsBelieved() {
        assertThat(largest(Map.of(), true)).isEqualTo(DataFile.SMALL_VALUE_BYTES);
        assertThat(largest(Map.of(TEXT.id(), 9000), false)).isEqualTo(9000);
    }

    private static double largest(@Nullable Map<Integer, Integer> largeValues, boolean mayRepeat) {
        DataFile file =
                new DataFile("f", new PartitionId(0), 100_000, 1, FILE_BYTES, Instant.EPOCH, List.of(), largeValues);
        Scan scan = Scan.of(ScratchTable.over(SCHEMA, List.of(file)), SCHEMA.columns());
        return new StoredSizes(scan, mayRepeat).weight(TEXT) * DataFile.SMALL_VALUE_BYTES;
    }
}
