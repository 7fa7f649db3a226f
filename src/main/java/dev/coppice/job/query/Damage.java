package dev.coppice.job.query;

import dev.coppice.model.CoppiceException;
import dev.coppice.model.DataFile;
import dev.coppice.model.Partitioning;
import dev.coppice.model.Reason;
import dev.coppice.model.Table;
import dev.coppice.storage.DamagedFileException;
import java.util.Collection;
import java.util.function.Supplier;

/** Storage knows a damaged file only by its path. Users know tables and partitions. */
public final class Damage {

    private Damage() {}

    public static <T> T naming(Collection<Table> tables, Supplier<T> read) {
        try {
            return read.get();
        } catch (DamagedFileException e) {
            DataFile file = e.file();
            String place = tables.stream()
                    .filter(table -> table.files().stream().anyMatch(file::equals))
                    .findFirst()
                    .map(table -> placeOf(file, table))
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
