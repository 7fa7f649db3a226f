package dev.coppice.storage;

import static dev.coppice.type.ScalarType.FLOAT64;
import static dev.coppice.type.ScalarType.INT64;
import static dev.coppice.type.ScalarType.STRING;
import static dev.coppice.type.ScalarType.TIMESTAMP;
import static org.apache.parquet.bytes.BytesUtils.longToBytes;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.INT96;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.storage.file.FileIO;
import dev.coppice.storage.footer.ForeignBounds;
import dev.coppice.storage.footer.ForeignFooter;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;

class ForeignFooterTest extends StorageFixture {
    private static final SchemaElement TEXT =
            new SchemaElement("s").setType(BYTE_ARRAY).setConverted_type(ConvertedType.UTF8);
    private static final ColumnBounds NO_BOUNDS = new ColumnBounds(null, null, false, true, true, false);

    @Test
    void rowGroupsAreBlocksAndColumnsAreMatchedByName() throws SQLException {
        Path path = directory.buckets().resolve("other.parquet");
        execute("COPY (SELECT {'x': [i]} AS nested, i::INT AS Id, i::UBIGINT AS unsigned, 'k' || i AS s,"
                + " make_timestamp(i) AS t, -i::DECIMAL(9, 2) AS d FROM range(4096) t(i)) TO '" + path
                + "' (ROW_GROUP_SIZE 2048)");
        Column id = Column.of(9, "id", INT64);

        FileStatistics file = ForeignFooter.read(FileIO.LOCAL.locate(path)).orElseThrow();

        assertThat(file.blocks()).map(block -> block.bounds(id).min()).containsExactly(0L, 2048L);
        assertThat(file.logicalBytes(id, List.of())).isEqualTo(4096 * 8);
        assertThat(file.bounds(Column.of(1, "s", STRING)).max()).isEqualTo("k999");
        assertThat(file.bounds(Column.of(1, "t", TIMESTAMP)).max()).isEqualTo(Micros.toInstant(4095));
        assertThat(file.bounds(Column.of(1, "d", ScalarType.NUMERIC)).min()).isEqualTo(new BigDecimal("-4095.00"));
        assertThat(file.bounds(Column.of(1, "unsigned", INT64)).max()).isEqualTo(4095L);
        assertThat(file.bounds(Column.of(1, "id", STRING)).max()).isNull();
        assertThat(file.bounds(Column.of(1, "absent", INT64))).isEqualTo(ColumnBounds.UNKNOWN);
    }

    @Test
    void aFileThatIsNotParquetHasNoStatistics() throws IOException {
        for (String content : List.of("", "PAR1", "a,b\n1,2\n3,4\n", "PAR1junk\4\0\0\0PAR1")) {
            assertThat(ForeignFooter.read(FileIO.LOCAL.locate(
                            Files.writeString(directory.buckets().resolve("x"), content))))
                    .isEmpty();
        }
    }

    @Test
    void textBoundsInSignedOrderOrCutInsideACharacterAreIgnored() {
        ForeignBounds text = new ForeignBounds(STRING, TEXT);
        byte[] a = {'a'};
        byte[] z = {'z'};

        assertThat(text.of(new Statistics().setMin(a).setMax(z), true, 2)).isEqualTo(NO_BOUNDS);
        assertThat(text.of(new Statistics().setMin_value(a).setMax_value(z), false, 2))
                .isEqualTo(NO_BOUNDS);
        assertThat(text.of(new Statistics().setMin_value(a).setMax_value(new byte[] {(byte) 0xC3}), true, 2))
                .isEqualTo(NO_BOUNDS);
    }

    @Test
    void anAbsentCountIsNotZero() {
        assertThat(doubles(4, 4)).isEqualTo(new ColumnBounds(4.0, 4.0, false, true, true, true));
    }

    @Test
    void aNaNBoundIsDiscardedAndZerosAreWidened() {
        assertThat(doubles(Double.NaN, 1)).isEqualTo(ColumnBounds.UNKNOWN);
        assertThat(doubles(0.0, -0.0)).isEqualTo(new ColumnBounds(-0.0, 0.0, false, true, true, true));
    }

    @Test
    void int96BoundsAreIgnored() {
        Statistics swapped = new Statistics().setMin_value(new byte[12]).setMax_value(new byte[12]);

        assertThat(new ForeignBounds(TIMESTAMP, new SchemaElement("t").setType(INT96)).of(swapped, true, 2))
                .isEqualTo(NO_BOUNDS);
    }

    private static ColumnBounds doubles(double min, double max) {
        Statistics statistics = new Statistics()
                .setMin_value(longToBytes(Double.doubleToLongBits(min)))
                .setMax_value(longToBytes(Double.doubleToLongBits(max)));
        return new ForeignBounds(FLOAT64, new SchemaElement("x").setType(DOUBLE)).of(statistics, true, 2);
    }
}
