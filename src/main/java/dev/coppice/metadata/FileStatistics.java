package dev.coppice.metadata;

import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import java.util.List;

/** Gives the statistics of a whole file, and those of each of its blocks. */
public interface FileStatistics extends Statistics {

    /** In row order. A block is a run of rows whose pages start at the same row in every column. */
    List<? extends Statistics> blocks();

    /** No value of a NUMERIC column has more. */
    default int decimalPlaces(Column column) {
        return Decimals.scale(ScalarType.NUMERIC);
    }
}
