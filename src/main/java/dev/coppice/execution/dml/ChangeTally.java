package dev.coppice.execution.dml;

import dev.coppice.common.CoppiceException;
import dev.coppice.history.RowCounts;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.EditFiles.Action;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.statement.Statement.Change;
import dev.coppice.type.Type;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How many rows a statement inserts, updates and deletes, and which rows of which files it replaces. */
final class ChangeTally {
    private final boolean refusesRepeats;
    private final List<Type> types;
    private final long[] counts = new long[Action.values().length];
    private final Map<String, BitSet> replaced = new HashMap<>();

    ChangeTally(Change change) {
        this.refusesRepeats = change.refusesRepeats();
        this.types = change.changes().columns().stream().map(PlanColumn::type).toList();
    }

    /** Counts some rows of {@link Change#changes()}, and passes on each old row's first change only. */
    Batch count(Batch changes) {
        List<Vector> columns = changes.columns();
        BitSet firsts = new BitSet(changes.size());
        for (int i = 0; i < changes.size(); i++) {
            if (isFirstChange(
                    columns.get(Change.FILE).get(i), columns.get(Change.ROW).get(i))) {
                firsts.set(i);
                counts[((Long) Objects.requireNonNull(columns.get(Change.ACTION).get(i))).intValue()]++;
            } else if (refusesRepeats) {
                throw CoppiceException.invalidQuery(
                        "UPDATE/MERGE must match at most one source row for each target row");
            }
        }
        return firsts.cardinality() == changes.size()
                ? changes
                : Batch.of(types, firsts.stream().mapToObj(changes::row).toList());
    }

    /** An inserted row has neither a file nor a place. */
    private boolean isFirstChange(@Nullable Object file, @Nullable Object place) {
        if (!(file instanceof String path && place instanceof Long row)) {
            return true;
        }
        BitSet rows = replaced.computeIfAbsent(path, any -> new BitSet());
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
