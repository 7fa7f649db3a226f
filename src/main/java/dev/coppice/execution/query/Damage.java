package dev.coppice.execution.query;

import dev.coppice.access.Access;
import dev.coppice.access.Arrangement;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Table;
import dev.coppice.storage.file.DamagedFileException;
import java.util.Collection;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Names a damaged file, which storage knows only by its path, by its table and its partition. */
public final class Damage {

    private Damage() {}

    /** It names the partition only to a user who may know of it. */
    public static <T> T naming(Collection<Table> tables, Access access, Supplier<T> read) {
        return naming(tables, table -> Arrangement.PARTITIONS.isOpen(access, table), read);
    }

    /** For a reader who sees the rows as they are stored. */
    static <T> T naming(Collection<Table> tables, Supplier<T> read) {
        return naming(tables, (Table table) -> true, read);
    }

    private static <T> T naming(Collection<Table> tables, Predicate<Table> showsPartitions, Supplier<T> read) {
        try {
            return read.get();
        } catch (DamagedFileException e) {
            DataFile file = e.file();
            String place = tables.stream()
                    .filter(table -> table.files().stream().anyMatch(file::equals))
                    .findFirst()
                    .map(table -> showsPartitions.test(table)
                            ? placeOf(file, table)
                            : table.id().describe())
                    .orElse("A table");
            throw new CoppiceException(Reason.INVALID, place + " cannot be read: " + e.getMessage(), null, e);
        }
    }

    private static String placeOf(DataFile file, Table table) {
        Partitioning partitioning = table.layout().partitioning();
        return table.id().describe()
                + (partitioning == null ? "" : ", partition " + partitioning.label(file.partition()) + ",");
    }
}
