package dev.coppice.sample;

import dev.coppice.type.Type;
import dev.coppice.vector.Batch;
import dev.coppice.vector.VectorBuilder;
import java.util.List;
import java.util.stream.Stream;

/** A row appender fills one batch a value at a time, in the order of the columns and then of the rows. */
final class RowAppender {
    private final VectorBuilder[] columns;
    private int column;
    private int row;

    RowAppender(List<Type> types, int likelyRows) {
        this.columns =
                types.stream().map(type -> new VectorBuilder(type, likelyRows)).toArray(VectorBuilder[]::new);
    }

    RowAppender number(long value) {
        columns[column].setLong(row, value);
        return endValue();
    }

    RowAppender numberIf(boolean present, long value) {
        return present ? number(value) : none();
    }

    RowAppender none() {
        return endValue();
    }

    RowAppender text(byte[] utf8) {
        return append(utf8).endValue();
    }

    RowAppender textIf(boolean present, byte[] utf8) {
        return present ? text(utf8) : none();
    }

    /** Adds a part of a text, which {@link #endValue} ends. */
    RowAppender append(byte[] utf8) {
        columns[column].append(row, utf8);
        return this;
    }

    RowAppender endValue() {
        if (++column == columns.length) {
            column = 0;
            row++;
        }
        return this;
    }

    Batch build() {
        return new Batch(row, Stream.of(columns).map(each -> each.build(row)).toList());
    }
}
