package dev.coppice.execution.write;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.TableOptions;
import dev.coppice.metadata.TimeDecorator;
import dev.coppice.resource.Definitions;
import dev.coppice.session.Session;
import java.util.Set;

/**
 * Says which table a query, a load or a copy puts its rows in, and what it may do to that table.
 *
 * @param decorated the table's id, perhaps with {@code $partition} after it
 * @param layout of the table if it is created; one that exists must have the same, unless this is plain
 * @param options of the table if it is created or replaced; one that is added to must have those that are set
 */
public record Destination(
        TableId decorated, WriteMode mode, Set<Allowance> allowances, LayoutSpec layout, TableOptions options) {

    public enum Allowance {
        CREATE_IF_NEEDED,
        ALLOW_FIELD_ADDITION,
        ALLOW_FIELD_RELAXATION
    }

    public Destination {
        TimeDecorator.refuseInDestination(decorated);
        boolean updatesSchema = allowances.stream().anyMatch(allowance -> allowance != Allowance.CREATE_IF_NEEDED);
        boolean replacesTable =
                mode == WriteMode.WRITE_TRUNCATE && decorated.decorator().isEmpty();
        if (updatesSchema && (mode == WriteMode.WRITE_EMPTY || replacesTable)) {
            throw CoppiceException.invalid(
                    "Schema update options should only be specified with WRITE_APPEND disposition, "
                            + "or with WRITE_TRUNCATE disposition on a table partition.");
        }
    }

    /** A table that is created, plain, if it is missing. */
    public static Destination of(TableId table, WriteMode mode) {
        return new Destination(table, mode, Set.of(Allowance.CREATE_IF_NEEDED), LayoutSpec.PLAIN, TableOptions.NONE);
    }

    /** A table that is there, to be added to. */
    public static Destination existing(TableId table) {
        return new Destination(table, WriteMode.WRITE_APPEND, Set.of(), LayoutSpec.PLAIN, TableOptions.NONE);
    }

    public Destination withLayout(LayoutSpec newLayout, TableOptions newOptions) {
        return new Destination(decorated, mode, allowances, newLayout, newOptions);
    }

    /** With {@code _SESSION} as the job means it, and ready to be written. */
    public Destination in(Session session) {
        TableId resolved = session.resolve(decorated);
        if (session.inTransaction() && !resolved.isTemporary()) {
            throw CoppiceException.invalid("In a transaction a job can write only to _SESSION, and not to " + resolved
                    + ". INSERT from there.");
        }
        Definitions.prepare(session, resolved);
        return new Destination(resolved, mode, allowances, layout, options);
    }

    public TableId table() {
        return decorated.undecorated();
    }

    /** Whether the table's schema and keys are replaced with its rows. */
    public boolean replacesTable() {
        return mode == WriteMode.WRITE_TRUNCATE && decorated.decorator().isEmpty();
    }

    public boolean allows(Allowance allowance) {
        return allowances.contains(allowance);
    }
}
