package dev.coppice.catalog.commit;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Table;
import java.time.Instant;

/** Refuses the tables that the catalog cannot hold. */
final class Storable {
    private Storable() {}

    static void checkName(TableId id) {
        Names.checkTable(id.table());
        if (id.isResult()) {
            throw CoppiceException.invalid(id.describe() + " is a query's result, which cannot be written to");
        }
    }

    static Table checked(Table table, Instant now) {
        Expiry.checkBounded(table, now);
        table.schema().checkStorable();
        table.layout().check(table.schema());
        Partitioning partitioning = table.layout().partitioning();
        if (table.options().partitionExpiration() != null && !(partitioning instanceof Partitioning.ByTime)) {
            throw CoppiceException.invalid("Partition expiration needs a table that is partitioned by time");
        }
        if (table.options().requirePartitionFilter() && partitioning == null) {
            throw CoppiceException.invalid("require_partition_filter needs a partitioned table");
        }
        if (table.files().partitions().stream()
                        .filter(partition -> !partition.id().isSpecial())
                        .count()
                > Partitioning.MAX_PARTITIONS) {
            throw new CoppiceException(
                    Reason.QUOTA_EXCEEDED,
                    "Quota exceeded: " + table.id().describe() + " would have more than " + Partitioning.MAX_PARTITIONS
                            + " partitions");
        }
        return table;
    }
}
