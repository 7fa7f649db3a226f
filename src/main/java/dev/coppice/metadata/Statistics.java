package dev.coppice.metadata;

import java.util.List;
import java.util.OptionalLong;

/**
 * Tells what a footer says of a run of rows: their number, and each column's bounds, NULLs and size. A column that is
 * newer than the file is NULL throughout.
 */
public interface Statistics {

    long rows();

    ColumnBounds bounds(Column column);

    OptionalLong nullCount(Column column);

    /**
     * BigQuery's logical size of a column's values.
     *
     * @param fieldPath struct field indexes, from 0, that lead to the part wanted; empty for the whole column
     */
    long logicalBytes(Column column, List<Integer> fieldPath);

    /** The compressed size of a column's pages. */
    long physicalBytes(Column column);
}
