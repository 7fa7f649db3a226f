package dev.coppice.engine.duckdb;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Definition;
import dev.coppice.sql.plan.Scan;
import java.util.HashMap;
import java.util.Map;

/** How large the values that a scan reads may be, as {@link GrowthBounds} weighs them. */
final class StoredSizes {
    private final boolean areKnown;
    private final Map<Integer, Integer> largest = new HashMap<>();
    private long largestOfAny = DataFile.SMALL_VALUE_BYTES;

    /** @param mayRepeat whether the plan may give one value to a whole chunk of rows */
    StoredSizes(Scan scan, boolean mayRepeat) {
        Definition definition = scan.table().definition();
        areKnown = !(definition instanceof Definition.External || definition instanceof Definition.Computed);
        if (!scan.columns().stream().allMatch(column -> GuardSql.isSmall(column.type()))) {
            scan.table().files().stream().forEach(file -> add(file, mayRepeat));
        }
    }

    /** A file that does not tell may be nearly all one value. */
    private void add(DataFile file, boolean mayRepeat) {
        Map<Integer, Integer> sizes = file.largeValues();
        if (sizes == null) {
            largestOfAny = Math.max(largestOfAny, file.logicalBytes() / (mayRepeat ? 1 : Math.max(1, file.rows())));
        } else {
            sizes.forEach((column, bytes) -> largest.merge(column, bytes, Math::max));
        }
    }

    boolean areKnown() {
        return areKnown;
    }

    double weight(Column source) {
        return areKnown
                ? (double) Math.max(largestOfAny, largest.getOrDefault(source.id(), 0)) / DataFile.SMALL_VALUE_BYTES
                : GrowthBounds.UNBOUNDED;
    }
}
