package dev.coppice.execution.query;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.pruning.Reading;
import dev.coppice.sql.optimizer.Magnitudes;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Storage;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import java.util.function.Function;
import java.util.stream.Stream;

/** Learns from footers how large a table's numbers are, how many decimal places they use, and where there are no NULLs. */
record StoredNumbers(Storage storage, Function<Scan, Reading> readings) implements Magnitudes.Stored {

    @Override
    public double magnitude(Scan scan, Column column) {
        return scan.table().definition().hasFiles()
                ? FileStatistics.magnitude(files(scan), column)
                : Magnitudes.UNKNOWN;
    }

    @Override
    public int decimalPlaces(Scan scan, Column column) {
        return scan.table().definition().hasFiles()
                ? FileStatistics.decimalPlaces(files(scan), column)
                : Decimals.scale(ScalarType.NUMERIC);
    }

    boolean lacksNulls(Scan scan, Column column) {
        return scan.table().definition().hasFiles()
                && files(scan).noneMatch(file -> file.bounds(column).mayHaveNull());
    }

    private Stream<FileStatistics> files(Scan scan) {
        return readings.apply(scan).blocks().stream().map(blocks -> storage.statistics(blocks.file()));
    }
}
