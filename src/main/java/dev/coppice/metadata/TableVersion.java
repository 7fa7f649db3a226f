package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import java.time.Instant;
import java.util.Set;

/**
 * Pairs a version of a table with the columns that are restricted in it, which today's policy alone cannot tell once
 * they have been renamed or dropped.
 *
 * @param restrictedColumns their folded names, those with policy tags too
 */
public record TableVersion(Table table, Set<String> restrictedColumns) {

    public TableVersion {
        restrictedColumns = Set.copyOf(restrictedColumns);
    }

    public TableVersion with(Table changed) {
        return new TableVersion(changed, restrictedColumns);
    }

    /** As queries and copies take it. It has all the partitions that it had, even those that have expired since. */
    public Table readable() {
        return readable(table.modified(), false);
    }

    /** The arguments are those of {@link Definition.Past}. */
    public Table readable(Instant moment, boolean deleted) {
        if (!table.definition().hasFiles()) {
            throw CoppiceException.invalid(table.id().describe() + " cannot be read as of a time, because it had type "
                    + table.definition().tableType());
        }
        return table.withDefinition(new Definition.Past(restrictedColumns, moment, deleted));
    }
}
