package dev.coppice.metadata;

import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.stream.Stream;

/** Gives the statistics of a whole file, and those of each of its blocks. */
public interface FileStatistics extends Statistics {

    /** In row order. A block is a run of rows whose pages start at the same row in every column. */
    List<? extends Statistics> blocks();

    /** No value of a NUMERIC column has more. */
    default int decimalPlaces(Column column) {
        return Decimals.scale(ScalarType.NUMERIC);
    }

    /** The same for all of these files. */
    static int decimalPlaces(Stream<FileStatistics> files, Column column) {
        return files.mapToInt(file -> file.decimalPlaces(column)).max().orElse(0);
    }

    /** No number in the column of these files is further from zero. */
    static double magnitude(Stream<FileStatistics> files, Column column) {
        return files.mapToDouble(file -> file.bounds(column).magnitude()).max().orElse(0);
    }
}
