package dev.coppice.job.statement;

import dev.coppice.job.record.RowCounts;
import dev.coppice.model.Batch;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.DataFile;
import dev.coppice.model.RowStream;
import dev.coppice.sql.statement.Statement.Change;
import dev.coppice.sql.statement.Statement.Change.Action;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How many rows a statement inserts, updates and deletes, and which rows of which files it replaces. */
final class ChangeTally {
    private final long[] counts = new long[Action.values().length];
    private final Map<String, BitSet> replaced = new HashMap<>();

    /** Reads and closes the first columns of {@link Change#changes()}. */
    ChangeTally(RowStream changes, boolean refusesRepeats) {
        try (changes) {
            for (Batch batch = changes.next(); batch != null; batch = changes.next()) {
                for (List<@Nullable Object> change : batch.rows()) {
                    if (isFirstForItsRow(change)) {
                        counts[((Long) Objects.requireNonNull(change.get(Change.ACTION))).intValue()]++;
                    } else if (refusesRepeats) {
                        throw CoppiceException.invalidQuery(
                                "UPDATE/MERGE must match at most one source row for each target row");
                    }
                }
            }
        }
    }

    private boolean isFirstForItsRow(List<@Nullable Object> change) {
        if (!(change.get(Change.FILE) instanceof String file && change.get(Change.ROW) instanceof Long row)) {
            return true;
        }
        BitSet rows = replaced.computeIfAbsent(file, path -> new BitSet());
        boolean first = !rows.get(row.intValue());
        rows.set(row.intValue());
        return first;
    }

    RowCounts counts() {
        return new RowCounts(
                counts[Action.INSERT.ordinal()], counts[Action.UPDATE.ordinal()], counts[Action.DELETE.ordinal()]);
    }

    long rowsReplacedIn(DataFile file) {
        BitSet rows = replaced.get(file.path());
        return rows == null ? 0 : rows.cardinality();
    }
}
