package dev.coppice.job.transfer;

import dev.coppice.access.Arrangement;
import dev.coppice.job.query.Queries;
import dev.coppice.job.query.StoredRows;
import dev.coppice.job.result.Results;
import dev.coppice.job.session.Bindings;
import dev.coppice.job.session.Session;
import dev.coppice.model.Column;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Permission;
import dev.coppice.model.RowStream;
import dev.coppice.model.Table;
import dev.coppice.model.TableId;
import dev.coppice.sql.plan.Scan;
import java.util.List;

/** What a copy or an extract may take whole, free of charge: a stored table, one partition, or a query's result. */
record WholeTables(StoredRows stored, Queries queries) {

    Table find(TableId id, Session session) {
        if (Results.isAnonymous(id)) {
            return session.environment(Bindings.NONE).table(List.of(id.project(), id.dataset(), id.table()));
        }
        session.authorize(Permission.TABLES_GET_DATA, id.undecorated());
        Table table = Arrangement.narrowed(session.access(), session.table(id.undecorated()), id);
        session.authorizeWhole(table);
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

    RowStream read(Table table, List<Column> columns, Session session) {
        return table.definition().hasFiles()
                ? stored.read(table, columns, 0, Long.MAX_VALUE)
                : queries.prepare(Scan.of(table, columns), session).open();
    }
}
