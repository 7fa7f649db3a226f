package dev.coppice.format.parquet;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.LogicalType;
import org.jspecify.annotations.Nullable;

/** Exports a BIGNUMERIC as BigQuery does, as DECIMAL(76, 38). DuckDB writes its bytes, which are labelled afterwards. */
record WideDecimals(Schema schema) {
    private static final int SCALE = Decimals.scale(ScalarType.BIGNUMERIC);
    private static final int PRECISION = 76;

    /** The schema of the rows once they are encoded. */
    Schema asBytes() {
        return new Schema(
                schema.columns().stream()
                        .map(column -> Column.of(column.id(), column.name(), asBytes(column.type())))
                        .toList(),
                schema.lastId());
    }

    private static Type asBytes(Type type) {
        if (type instanceof ArrayType array) {
            return new ArrayType(asBytes(array.element()));
        }
        if (type instanceof StructType struct) {
            return new StructType(struct.fields().stream()
                    .map(field -> new StructType.Field(field.name(), asBytes(field.type())))
                    .toList());
        }
        return type == ScalarType.BIGNUMERIC ? ScalarType.BYTES : type;
    }

    Batch encode(Batch batch) {
        return new Batch(batch.size(), encode(schema.types(), batch.columns(), batch.size()));
    }

    private static List<Vector> encode(List<Type> types, List<Vector> vectors, int size) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> encode(types.get(i), vectors.get(i), size))
                .toList();
    }

    private static Vector encode(Type type, Vector vector, int size) {
        if (type instanceof ArrayType array && vector instanceof Vector.Lists lists) {
            return new Vector.Lists(
                    lists.offsets(), encode(array.element(), lists.elements(), lists.elementCount()), lists.nulls());
        }
        if (type instanceof StructType struct && vector instanceof Vector.Structs structs) {
            List<Type> fields =
                    struct.fields().stream().map(StructType.Field::type).toList();
            return new Vector.Structs(encode(fields, structs.fields(), size), structs.nulls());
        }
        if (type != ScalarType.BIGNUMERIC) {
            return vector;
        }
        @Nullable Object[] values = new Object[size];
        for (int row = 0; row < size; row++) {
            if (vector.get(row) instanceof BigDecimal number) {
                values[row] = new Bytes(number.setScale(SCALE, RoundingMode.HALF_UP)
                        .unscaledValue()
                        .toByteArray());
            }
        }
        return Vector.of(ScalarType.BYTES, Arrays.asList(values));
    }

    /** Says in the written file which of its bytes are decimals. */
    void label(Path file) throws IOException {
        List<Type> leaves =
                schema.types().stream().flatMap(WideDecimals::leavesOf).toList();
        List<Integer> places = IntStream.range(0, leaves.size())
                .filter(i -> leaves.get(i) == ScalarType.BIGNUMERIC)
                .boxed()
                .toList();
        if (!places.isEmpty()) {
            ParquetFooter.relabel(
                    file,
                    places,
                    field -> field.setConverted_type(ConvertedType.DECIMAL)
                            .setPrecision(PRECISION)
                            .setScale(SCALE)
                            .setLogicalType(LogicalType.DECIMAL(new DecimalType(SCALE, PRECISION))));
        }
    }

    private static Stream<Type> leavesOf(Type type) {
        if (type instanceof ArrayType array) {
            return leavesOf(array.element());
        }
        if (type instanceof StructType struct) {
            return struct.fields().stream().flatMap(field -> leavesOf(field.type()));
        }
        // An INTERVAL is its months, days and microseconds.
        return type == ScalarType.INTERVAL ? Stream.of(type, type, type) : Stream.of(type);
    }
}
