package dev.coppice.format.avro;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueText;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/**
 * Writes rows in Avro's binary encoding, straight from their vectors.
 *
 * @param schema what {@link AvroSchemas} gives the columns
 */
public record AvroEncoder(List<Column> columns, Schema schema) {
    /** Writes one row of a batch, or one value of a vector. */
    public interface RowWriter {
        void write(int row, Encoder out) throws IOException;
    }

    /** The rows from one place up to another, one after another and with nothing around them. */
    public void write(Batch batch, int from, int to, OutputStream out) throws IOException {
        Encoder encoder = EncoderFactory.get().binaryEncoder(out, null);
        RowWriter rows = rowsOf(batch);
        for (int row = from; row < to; row++) {
            rows.write(row, encoder);
        }
        encoder.flush();
    }

    public RowWriter rowsOf(Batch batch) {
        return record(columns, schema, batch.columns());
    }

    private static RowWriter record(List<Column> columns, Schema record, List<Vector> vectors) {
        RowWriter[] fields = new RowWriter[columns.size()];
        Arrays.setAll(
                fields, i -> field(columns.get(i), record.getFields().get(i).schema(), vectors.get(i)));
        return (row, out) -> {
            for (RowWriter field : fields) {
                field.write(row, out);
            }
        };
    }

    private static RowWriter field(Column column, Schema schema, Vector vector) {
        boolean nullable = schema.isUnion();
        RowWriter value =
                value(column, column.type(), nullable ? schema.getTypes().get(1) : schema, vector);
        BitSet nulls = vector.nulls();
        if (nullable) {
            return (row, out) -> {
                boolean isNull = nulls.get(row);
                out.writeIndex(isNull ? 0 : 1);
                if (!isNull) {
                    value.write(row, out);
                }
            };
        }
        // A NULL array has no elements, and so is written as an empty one.
        if (vector instanceof Vector.Lists || nulls.isEmpty()) {
            return value;
        }
        return (row, out) -> {
            if (nulls.get(row)) {
                throw CoppiceException.invalid("Required field " + column.name() + " cannot be null");
            }
            value.write(row, out);
        };
    }

    private static RowWriter value(Column column, Type type, Schema schema, Vector vector) {
        if (type instanceof ArrayType array) {
            return array(column, array.element(), schema.getElementType(), (Vector.Lists) vector);
        }
        return type instanceof ScalarType scalar
                ? scalar(scalar, schema, vector)
                : record(column.fields(), schema, ((Vector.Structs) vector).fields());
    }

    private static RowWriter array(Column column, Type type, Schema schema, Vector.Lists lists) {
        RowWriter element = value(column, type, schema, lists.elements());
        BitSet nulls = lists.elements().nulls();
        int[] offsets = lists.offsets();
        return (row, out) -> {
            out.writeArrayStart();
            out.setItemCount(offsets[row + 1] - offsets[row]);
            for (int i = offsets[row]; i < offsets[row + 1]; i++) {
                if (nulls.get(i)) {
                    throw ArrayType.nullElement(column.name());
                }
                out.startItem();
                element.write(i, out);
            }
            out.writeArrayEnd();
        };
    }

    private static RowWriter scalar(ScalarType type, Schema schema, Vector vector) {
        if (vector instanceof Vector.Binaries binaries) {
            return (row, out) -> out.writeBytes(binaries.data(), binaries.offsets()[row], binaries.length(row));
        }
        if (vector instanceof Vector.Doubles doubles) {
            return (row, out) -> out.writeDouble(doubles.values()[row]);
        }
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return decimal(decimal.getScale(), vector);
        }
        if (schema.getType() == Schema.Type.STRING) {
            return (row, out) -> out.writeString(text(type, Objects.requireNonNull(vector.get(row))));
        }
        long[] values = ((Vector.Longs) vector).values();
        // An int has the same bytes as a long.
        return type == ScalarType.BOOL
                ? (row, out) -> out.writeBoolean(values[row] != 0)
                : (row, out) -> out.writeLong(values[row]);
    }

    /** Dates and times follow RFC 3339. */
    private static String text(ScalarType type, Object value) {
        return value instanceof Instant instant ? instant.toString() : ValueText.display(type, value);
    }

    private static RowWriter decimal(int scale, Vector vector) {
        if (vector instanceof Vector.Numerics numerics && scale == Decimals.scale(ScalarType.NUMERIC)) {
            byte[] data = numerics.data();
            return (row, out) -> {
                int start = row * Vector.Numerics.WIDTH;
                int end = start + Vector.Numerics.WIDTH;
                // A byte that only repeats the next one's sign is left out.
                while (start < end - 1 && data[start] == data[start + 1] >> 7) {
                    start++;
                }
                out.writeBytes(data, start, end - start);
            };
        }
        return (row, out) -> out.writeBytes(((BigDecimal) Objects.requireNonNull(vector.get(row)))
                .setScale(scale, RoundingMode.HALF_UP)
                .unscaledValue()
                .toByteArray());
    }
}
