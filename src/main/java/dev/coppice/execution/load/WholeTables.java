package dev.coppice.execution.load;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.query.StoredRows;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Table;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Scan;
import dev.coppice.vector.RowStream;
import java.util.List;

/**
 * Finds and reads what a copy or an extract may take whole, free of charge: a stored table, one partition, an earlier version, or a query's
 * result.
 */
public record WholeTables(StoredRows stored, QueryPlanner queries) {

    public Table find(TableId id, Session session) {
        if (id.isResult()) {
            return session.environment(LocalNames.NONE).table(List.of(id.project(), id.dataset(), id.table()));
        }
        Table table = session.decoratedTable(id);
        session.accessControl().authorizeWhole(table);
        checkStored(table);
        return table;
    }

    static void checkStored(Table table) {
        if (!table.definition().hasFiles()) {
            throw CoppiceException.invalid(
                    table.id().describe() + " is not allowed for this operation because it is currently a "
                            + table.definition().tableType() + ".");
        }
    }

    public RowStream read(Table table, List<Column> columns, Session session) {
        return table.definition().hasFiles()
                ? stored.read(table, columns, 0, Long.MAX_VALUE)
                : queries.execution(Scan.of(table, columns), session).open();
    }
}
