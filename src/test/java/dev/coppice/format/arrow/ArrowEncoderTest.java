package dev.coppice.format.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.metadata.Column;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowRange;
import dev.coppice.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArrowEncoderTest {
    @ParameterizedTest
    @EnumSource(names = {"BOOL", "INT64", "DATE", "NUMERIC"})
    void whatLiesUnderANullIsNotSent(ScalarType type) {
        assertThat(encodeNull(type, (byte) 0x55)).isEqualTo(encodeNull(type, (byte) 0));
    }

    private static List<ByteBuffer> encodeNull(ScalarType type, byte leftOver) {
        BitSet nulls = new BitSet();
        nulls.set(0, 2);
        byte[] bytes = new byte[2 * Vector.Numerics.WIDTH];
        Arrays.fill(bytes, leftOver);
        Vector vector = type == ScalarType.NUMERIC
                ? new Vector.Numerics(bytes, nulls)
                : new Vector.Longs(type, new long[] {leftOver, leftOver}, nulls);
        return new ArrowEncoder(List.of(Column.of(1, "a", type)), null)
                .encode(List.of(new RowRange(new Batch(2, List.of(vector)), 1, 2)));
    }
}
