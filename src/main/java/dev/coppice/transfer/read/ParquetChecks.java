package dev.coppice.transfer.read;

import dev.coppice.model.ArrayType;
import dev.coppice.model.Batch;
import dev.coppice.model.Column;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.ScalarType;
import dev.coppice.model.StructType;
import dev.coppice.model.Type;
import dev.coppice.model.Values;
import dev.coppice.model.Vector;
import dev.coppice.model.text.JsonText;
import dev.coppice.model.text.TimeText;
import dev.coppice.transfer.SourceFile;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Refuses what Parquet can hold and a table cannot, and makes JSON canonical. It takes one file's batches in order. */
final class ParquetChecks implements UnaryOperator<Batch> {
    private final SourceFile file;
    private final List<Column> columns;
    private final Reading reading;
    private long rowsBefore;

    ParquetChecks(SourceFile file, List<Column> columns, Reading reading) {
        this.file = file;
        this.columns = columns;
        this.reading = reading;
    }

    @Override
    public Batch apply(Batch batch) {
        List<Vector> checked = IntStream.range(0, columns.size())
                .mapToObj(i -> check(columns.get(i), batch.columns().get(i), batch.size()))
                .toList();
        rowsBefore += batch.size();
        return new Batch(batch.size(), checked);
    }

    private Vector check(Column column, Vector vector, int size) {
        boolean dated = column.type() == ScalarType.DATE
                || column.type() == ScalarType.DATETIME
                || column.type() == ScalarType.TIMESTAMP;
        boolean remade = column.type() == ScalarType.JSON || !(column.type() instanceof ScalarType);
        List<@Nullable Object> values = new ArrayList<>();
        for (int row = 0; (dated || remade) && row < size; row++) {
            try {
                values.add(check(column.type(), vector.get(row)));
            } catch (CoppiceException e) {
                throw reading.doubt(file.name() + ", row " + (rowsBefore + row + 1) + ", column " + column.name() + ": "
                        + e.text());
            }
        }
        return remade ? Vector.of(column.type(), values) : vector;
    }

    private static @Nullable Object check(Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        if (type instanceof ScalarType) {
            checkRange(type, value);
            return type == ScalarType.JSON ? JsonText.canonical((String) value) : value;
        }
        @Nullable Object[] parts = Values.parts(value).toArray();
        for (int i = 0; i < parts.length; i++) {
            if (type instanceof ArrayType && parts[i] == null) {
                throw CoppiceException.invalid("An array cannot have a null element. With enable_list_inference false, "
                        + "each element gets a struct of its own, which can hold one.");
            }
            parts[i] =
                    check(type instanceof ArrayType array ? array.element() : ((StructType) type).typeAt(i), parts[i]);
        }
        return Values.list(parts);
    }

    private static void checkRange(Type type, Object value) {
        if ((value instanceof Instant instant && !TimeText.inRange(instant))
                || (value instanceof LocalDate date && !TimeText.inRange(date))
                || (value instanceof LocalDateTime dateTime && !TimeText.inRange(dateTime.toLocalDate()))) {
            throw CoppiceException.invalid("The value is outside the years 1 to 9999 that a " + type + " can hold.");
        }
    }
}
