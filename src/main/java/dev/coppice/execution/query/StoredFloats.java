package dev.coppice.execution.query;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.pruning.Reading;
import dev.coppice.sql.optimizer.FloatSizes;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Storage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Learns from footers how large a table's floats are, to drop the checks that they cannot fail. */
record StoredFloats(Storage storage, Function<Scan, Reading> readings) {

    /** The plan with no checks for overflows that cannot happen in what it reads. */
    Rel withoutNeedlessChecks(Rel plan) {
        return FloatSizes.mark(plan, this::largest);
    }

    private double largest(Scan scan, Column column) {
        if (!scan.table().definition().hasFiles()) {
            return Double.POSITIVE_INFINITY;
        }
        return readings.apply(scan).blocks().stream()
                .map(blocks -> storage.statistics(blocks.file()).bounds(column))
                .filter(ColumnBounds::mayHaveValue)
                .mapToDouble(bounds -> Math.max(magnitude(bounds.min()), magnitude(bounds.max())))
                .max()
                .orElse(0);
    }

    private static double magnitude(@Nullable Object bound) {
        return bound instanceof Number number ? Math.abs(number.doubleValue()) : Double.POSITIVE_INFINITY;
    }
}
