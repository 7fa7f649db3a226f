package dev.coppice.sql.statement;

import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.sql.analysis.scope.Environment;
import java.time.Instant;
import java.util.List;

/** Gives a statement's analysis what it needs besides a query's {@link Environment}: the ids of its targets, and constants. */
public interface AnalysisContext {
    Environment environment();

    DatasetId datasetId(List<String> path);

    TableId tableId(List<String> path);

    /** The same, as if there were no temporary tables. */
    TableId permanentTableId(List<String> path);

    /** The home of the job's temporary tables and functions. */
    DatasetId temporaryDatasetId();

    RoutineId routineId(List<String> path);

    /** A table of the catalog, once the user is known to have this permission on it. */
    Table table(TableId id, Permission permission);

    /** The table that had the name at that moment, deleted or not, once the user is known to be allowed its rows. */
    Table tableAt(TableId id, Instant moment);
}
