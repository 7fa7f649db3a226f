package dev.coppice.console;

import dev.coppice.access.Arrangement;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import java.util.Optional;

/**
 * Words what a write to a destination would replace.
 *
 * @param table with only the files that would go
 */
public record Overwrite(Destination destination, Table table) {

    /** Nothing if the write replaces nothing, or if its job is bound to refuse it. */
    public static Optional<Overwrite> of(Visitor visitor, Destination destination) {
        boolean truncates =
                destination.mode() == WriteMode.WRITE_TRUNCATE || destination.mode() == WriteMode.WRITE_TRUNCATE_DATA;
        return visitor.access()
                .snapshot()
                .findTable(destination.table())
                .filter(table -> truncates
                        && table.definition().isWritable()
                        && visitor.may(Permission.TABLES_UPDATE_DATA, table.id()))
                .map(table -> Arrangement.narrowed(visitor.access(), table, destination.decorated()))
                .map(table -> new Overwrite(destination, table));
    }

    public String loss() {
        return "This overwrites " + Formats.shorten(destination.decorated().toString(), 200) + ", and deletes its "
                + Formats.count(table.files().rows(), "row")
                + (destination.replacesTable() ? " and its schema." : ".");
    }

    public void require(Consent consent) {
        consent.require(table.key(), loss());
    }
}
