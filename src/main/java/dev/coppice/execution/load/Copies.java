package dev.coppice.execution.load;

import dev.coppice.catalog.commit.Recovery;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.DestinationWriter;
import dev.coppice.execution.write.TableWrites;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.history.Effect;
import dev.coppice.history.Report;
import dev.coppice.history.Transferred;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.resource.Restrictions;
import dev.coppice.session.Session;
import dev.coppice.vector.RowStream;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Copies tables. A copy that becomes a table of its own shares the original's files, and so takes no time or space. */
public record Copies(WholeTables tables, QueryPlanner queries) {

    public Report copy(List<TableId> ids, Destination destination, CopyKind kind, Session session) {
        List<Table> sources = ids.stream().map(id -> tables.find(id, session)).toList();
        Table first = sources.get(0);
        DestinationWriter writer = new DestinationWriter(session, destination, sources);
        Table target = writer.target();
        boolean alike = first.definition().hasFiles()
                && target.schema().equals(first.schema())
                && Objects.equals(target.layout().partitioning(), first.layout().partitioning());
        if (kind == CopyKind.CLONE || kind == CopyKind.SNAPSHOT) {
            WholeTables.checkStored(first);
            if (destination.decorated().decorator().isPresent()) {
                throw CoppiceException.invalid(
                        "A clone or a snapshot is a whole table, and cannot go into the partition "
                                + destination.decorated());
            }
            Instant taken = first.momentOr(session.now());
            Definition origin = kind == CopyKind.CLONE
                    ? new Definition.Clone(first.id(), taken)
                    : new Definition.Snapshot(first.id(), taken);
            session.commit(draft -> {
                draft.createTable(target.withDefinition(origin).withFiles(first.files()));
                new Recovery(draft).keepExpiredPartitions(sources, target);
                Restrictions.inherit(draft, session, sources, target.id());
            });
        } else if (alike && sources.size() == 1 && destination.mode() != WriteMode.WRITE_APPEND) {
            // Only an append could list one file twice in a table.
            writer.commit(first.files().list());
        } else if (target.layout().isByIngestionTime()
                && first.layout().isByIngestionTime()
                && destination.decorated().decorator().isEmpty()) {
            writer.commit(TableWrites.write(
                    session, target, rows(sources, target.layout().storedColumns(target.schema()), session)));
        } else {
            writer.write(rows(sources, first.schema().columns(), session), queries);
        }
        return Report.NONE
                .withReferencedTables(sources.stream().map(Table::id).toList())
                .withEffect(Effect.Operation.WRITE, target.id())
                .withTransferred(new Transferred(
                        0,
                        0,
                        sources.stream()
                                .mapToLong(table -> table.files().rows())
                                .sum(),
                        sources.stream()
                                .mapToLong(table -> table.files().logicalBytes())
                                .sum(),
                        0));
    }

    private RowStream rows(List<Table> sources, List<Column> wanted, Session session) {
        return RowStream.concat(
                sources.stream().map(table -> rowsOf(table, wanted, session)).toList());
    }

    private Supplier<RowStream> rowsOf(Table table, List<Column> wanted, Session session) {
        Schema own = new Schema(table.layout().storedColumns(table.schema()), 0);
        List<Column> columns = wanted.stream()
                .flatMap(column ->
                        own.column(column.name()).filter(found -> found.type().equals(column.type())).stream())
                .toList();
        if (columns.size() < wanted.size()
                || !columns.containsAll(table.schema().columns())) {
            throw CoppiceException.invalid("Provided Schema does not match "
                    + table.id().describe() + ". The tables of a copy must have the same columns.");
        }
        return () -> tables.read(table, columns, session);
    }
}
